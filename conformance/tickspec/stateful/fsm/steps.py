"""The small steps that `FsmMachine`'s rules are made of. They queue commands, and judge nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from hypothesis.stateful import MultipleResults, multiple

from tickspec.model.fsm.commands import FsmModel
from tickspec.protocol import Command
from tickspec.stateful.base import ConformanceMachine
from tickspec.stateful.fsm.hooks import Action, Transition
from tickspec.stateful.fsm.strategies import Cause, Definition, Machine, Place, State

_ROLES = ("enter", "update", "exit")


class FsmSteps(ConformanceMachine[FsmModel]):
    system = "fsm"
    opening_probe = (
        {"op": "hook", "hook": "enter"},
        {"op": "machine", "machine": "m", "initial": "idle", "states": [{"name": "idle", "enter": "enter"}]},
        {"op": "start", "machine": "m", "context": "hero"},
    )

    def __init__(self) -> None:
        super().__init__()
        self.watched: dict[str, Machine] = {}
        """The machines that rules may draw, and that the invariant reads."""

    def running(self) -> list[str]:
        return [name for name in self.watched if self.model.machines[name].running]

    def building(self, definition: Definition) -> dict[str, Any]:
        """The arguments of the command `machine`. This makes its hooks."""
        shared: dict[str, str] = {}

        def hook(role: str) -> str:
            if role not in shared or definition.hooks != "shared":
                shared[role] = self.script(self.new_name(role))
            return shared[role]

        states = [
            {"name": name, **{role: hook(role) for role in _ROLES if self._has_hook(definition, place, role)}}
            for place, name in enumerate(definition.states)
        ]
        guards = [{"from": source, "to": to, "when": hook("guard")} for source, to in definition.guards]
        # The initial state is not always listed first.
        listed = states[1:] + states[:1] if len(states) == 3 else states
        return {
            "initial": definition.states[0],
            "states": listed,
            **({"transitions": guards} if guards else {}),
        }

    def _has_hook(self, definition: Definition, place: int, role: str) -> bool:
        if (place, role) == (0, "enter") and "fsm.start-enters" in self.model.allowed.failed:
            return False
        if definition.hooks == "every other":
            return (place + _ROLES.index(role)) % 2 == 1
        return definition.hooks in ("all", "shared", f"{role} only")

    def build_machine(self, definition: Definition, drawn: Sequence[str] = ()) -> Machine | None:
        name = self.new_name("machine")
        is_built = self.queue("machine", machine=name, **self.building(definition))
        return Machine(name, tuple(drawn) or definition.states) if is_built else None

    def build_twin(self, of: Machine) -> Machine | None:
        name = self.new_name("machine")
        return replace(of, name=name) if self.queue("twin", machine=name, of=of.name) else None

    def watch(self, machine: Machine | None) -> MultipleResults[Machine]:
        """Ends a rule that gives a machine to the Bundle."""
        if machine:
            self.watched[machine.name] = machine
        self.flush()
        return multiple(*filter(None, [machine]))

    def listen_to(self, machine: str, hook: str | None = None) -> str:
        """Gives the handle."""
        handle, hook = self.new_name("handle"), hook or self.script(self.new_name("listener"))
        self.queue("listen", machine=machine, hook=hook, handle=handle)
        return handle

    def guards_here(self, machine: str) -> list[dict[str, Any]]:
        known = self.model.machines[machine]
        return [guard for guard in known.definition.guards if guard["from"] in (known.current, "*")]

    def hook_of(self, machine: str, state: str | None, role: str) -> str | None:
        """Of the current state, where `state` is None."""
        known = self.model.machines[machine]
        return known.definition.states.get(known.current if state is None else state, {}).get(role)

    def tick(self, machine: str, dt: float, context: str = "hero") -> None:
        self.queue("update", machine=machine, context=context, dt=dt)

    def move(
        self,
        to: State,
        cause: Cause = "go",
        dt: float = 1.0,
        context: str = "hero",
        scripts: Mapping[Place, Sequence[Action]] | None = None,
        ignored_result: object = None,
    ) -> None:
        """A transition. Where no hook or guard can cause it, `go` does."""
        machine, old = to.machine, self.model.machines[to.machine].current
        asked = [
            guard for guard in self.guards_here(machine) if guard["to"] != old or self.enters_situations()
        ]
        winner = next((guard for guard in asked if guard["to"] == to.name), asked[-1] if asked else None)
        update = self.hook_of(machine, old, "update")
        if (cause == "guard" and not winner) or (cause == "update" and not update):
            cause = "go"
        step = Transition(self.model, self.new_name, machine, old, to.name, context)
        results: dict[str | None, object] = {}
        if cause == "guard" and winner:
            step, results = replace(step, new=winner["to"]), {winner["when"]: True}
        elif cause == "update":
            results = {update: to.name}
        listeners = [listener.hook for listener in self.model.machines[machine].listeners]
        hooks: dict[Place, str | None] = {
            "update": update if cause != "go" else None,
            "guard": asked[0]["when"] if cause == "guard" else None,
            "exit": self.hook_of(machine, old, "exit"),
            "enter": self.hook_of(machine, step.new, "enter"),
            "listener": listeners[len(listeners) // 2] if listeners else None,
        }
        if ignored_result:
            results |= dict.fromkeys((hooks["exit"], hooks["enter"], hooks["listener"]), ignored_result)
        actions = {hooks[place]: self._commands(script, step) for place, script in (scripts or {}).items()}
        for hook in filter(None, actions | results):
            self.script(hook, actions.get(hook, ()), results.get(hook), once=True)
        if cause == "go":
            self.queue("go", machine=machine, context=context, to=to.name)
        else:
            self.tick(machine, dt, context)

    def _commands(self, script: Sequence[Action], step: Transition) -> list[Command]:
        do = []
        for command in (command for action in script for command in action.commands(step)):
            if command["op"] == "hook":
                self.queue(**command)
            elif command["op"] not in self.model.allowed.lacks:
                do.append(command)
            if command["op"] == "throw":
                break
        return do

    def away(self, machine: Machine) -> State:
        """The state after the current one."""
        here, states = self.model.machines[machine.name].current, machine.states
        return State(
            machine.name, states[(states.index(here) + 1) % len(states)] if here in states else states[0]
        )

    def read_machine(self, machine: Machine) -> None:
        self.queue("snapshot", machine=machine.name, snapshot="latest")
        if self.model.machines[machine.name].running:
            self.queue("read", machine=machine.name)
            for state in machine.states:
                self.queue("is", machine=machine.name, state=state)

    def start_machine(
        self, machine: Machine | None, listens_first: bool = False, context: str = "hero"
    ) -> Machine | None:
        """Of two listeners that come before the start, one also leaves before it."""
        if machine:
            self.read_machine(machine)
            if listens_first:
                self.listen_to(machine.name)
                self.queue("release", handle=self.listen_to(machine.name))
            self.queue("start", machine=machine.name, context=context)
        return machine

    def take_every_guard(self, machine: Machine) -> None:
        for guard in self.model.machines[machine.name].definition.guards:
            if guard["from"] in machine.states:
                self.move(State(machine.name, guard["from"]))
                self.move(State(machine.name, guard["to"]), "guard")
                self.read_machine(machine)
