"""The commands of the FSM, as calls on an `FsmCalls`."""

from types import SimpleNamespace
from typing import Any

from tickspec.adapter.calls import FsmCalls, FsmDefinition, Guard, Hooks
from tickspec.adapter.hooks import NamedObjects, as_json
from tickspec.protocol import Command, Outcome


class FsmOps:
    def __init__(self, calls: FsmCalls, named: NamedObjects) -> None:
        self._calls, self._named, self._machines = calls, named, named.machines

    def op_machine(self, command: Command) -> Outcome:
        hooks = self._named.hooks
        states = {
            state["name"]: Hooks(
                *(hooks[state[role]].role(role) if state.get(role) else None for role in Hooks._fields)
            )
            for state in command.get("states") or ()
        }
        guards = [
            Guard(guard["from"], guard["to"], hooks[guard["when"]].role("guard"))
            for guard in command.get("transitions") or ()
        ]
        return self._build(
            command["machine"], self._calls.define(FsmDefinition(command["initial"], states, guards))
        )

    def op_twin(self, command: Command) -> Outcome:
        return self._build(command["machine"], self._named.definitions[command["of"]])

    def _build(self, name: str, definition: object) -> Outcome:
        self._machines[name] = self._calls.build(definition)
        self._named.definitions[name] = definition
        return {}

    def _call_on(self, command: Command) -> tuple[Any, Any]:
        contexts, name = self._named.contexts, command["context"]
        if name not in contexts:
            contexts[name] = SimpleNamespace(name=name)
        return self._machines[command["machine"]], contexts[name]

    def op_start(self, command: Command) -> Outcome:
        self._calls.start(*self._call_on(command))
        return {}

    def op_update(self, command: Command) -> Outcome:
        self._calls.update(*self._call_on(command), command["dt"])
        return {}

    def op_go(self, command: Command) -> Outcome:
        self._calls.go(*self._call_on(command), command["to"])
        return {}

    def op_read(self, command: Command) -> Outcome:
        current, time = self._calls.read(self._machines[command["machine"]])
        return {"value": {"current": current, "time": time}}

    def op_is(self, command: Command) -> Outcome:
        return {"value": self._calls.is_in(self._machines[command["machine"]], command["state"])}

    def op_listen(self, command: Command) -> Outcome:
        listener = self._named.hooks[command["hook"]].role("listener")
        self._named.handles[command["handle"]] = self._calls.listen(
            self._machines[command["machine"]], listener
        )
        return {}

    def op_snapshot(self, command: Command) -> Outcome:
        self._named.snapshots[command["snapshot"]] = self._calls.snapshot(self._machines[command["machine"]])
        return self.op_reread(command)

    def op_reread(self, command: Command) -> Outcome:
        return {"value": as_json(self._calls.snapshot_as_json(self._named.snapshots[command["snapshot"]]))}
