"""The model of a transition: `exit`, `enter`, the listeners, and each `go` that has waited."""

from typing import Any

from tickspec.judge import AnyOrder, Expectation, OneOf
from tickspec.model.base import AllowedBehaviour, Model, ThrownError
from tickspec.model.fsm.data import Machine, Phase
from tickspec.model.interference import interfere


class TransitionModel(Model):
    def __init__(self, allowed: AllowedBehaviour) -> None:
        super().__init__(allowed)
        self.caller: Machine | None = None
        """The machine whose hook is running innermost."""

    def time_of(self, machine: Machine) -> Expectation:
        if not (machine.running_dt or machine.thrown_dt):
            return machine.time
        without = {a + b for a in (0, machine.running_dt) for b in (0, machine.thrown_dt)}
        allowed = OneOf(sorted(machine.time - part for part in without))
        return self.detail("fsm.time-includes-dt", machine.time, allowed)

    def call_as(self, machine: Machine, phase: Phase, claim: str, arguments: dict[str, Any]) -> object:
        self.note_rule("fsm.context")
        if "fsm.context" in self.allowed.failed:
            del arguments["context"]
        outer = self.caller, machine.phase
        self.caller, machine.phase = machine, phase
        try:
            return self.call(claim, arguments)
        except ThrownError:
            self._note_error(machine, outer[1])
            raise
        finally:
            self.caller, machine.phase = outer

    def _note_error(self, machine: Machine, outer_phase: Phase | None) -> None:
        if outer_phase is not None:
            self.refuse("no rule says whether a go from update that throws has ended the update")
        self.situation("fsm.hook-throws")
        if machine.inner_gos:
            self.situation("fsm.run-to-completion")
        if machine.listeners:
            self.situation("fsm.on-change-order")

    def transition(self, machine: Machine, to: str, context: str, why: str) -> None:
        self._switch(machine, to, context)
        machine.why = why
        self.drain(machine)

    def drain(self, machine: Machine) -> None:
        while machine.waiting:
            to, context = machine.waiting.pop(0)
            if to == machine.current:
                continue
            start, went_at, machine.single_go_at = len(self.trace), machine.single_go_at, None
            self._switch(machine, to, context)
            machine.why = "fsm.go-in-enter"
            if went_at is not None and len(self.trace) > start:
                self._allow_either_order(went_at, start)

    def _allow_either_order(self, went_at: int, start: int) -> None:
        """A `go` that ran at once causes its hooks before it ends, and before the rest of its script."""
        caused, ending = self.take_since(start), self.take_since(went_at)
        if len(ending) > 1 and not all(isinstance(each, dict) and "hook" in each for each in caused):
            self.situation("fsm.run-to-completion")
        self.splice("fsm.run-to-completion", [*ending, *caused], [AnyOrder([ending, caused])])

    def _switch(self, machine: Machine, to: str, context: str) -> None:
        old, states = machine.current, machine.definition.states
        leave, enter = states[old].get("exit"), states[to].get("enter")
        if machine.time:
            self.use_rule("fsm.time-resets")
        if leave or enter:
            self.use_rule("fsm.hook-order")
        if machine.listeners:
            self.use_rule("fsm.on-change")
            self._note_listener_order(machine, [hook for hook in (leave, enter) if hook])
        starts = []
        if leave:
            starts.append(len(self.trace))
            arguments = {"hook": leave, "context": context, "time": self.time_of(machine), "to": to}
            self.call_as(machine, "exit", "fsm.hook-order", arguments)
        machine.current = to
        machine.time = machine.running_dt = machine.thrown_dt = 0.0
        machine.transitions += 1
        if enter:
            starts.append(len(self.trace))
            arguments = {"hook": enter, "context": context, "time": 0.0, "from": old}
            self.call_as(machine, "enter", "fsm.hook-order", arguments)
        due = list(machine.listeners)
        for listener in due:
            starts.append(len(self.trace))
            machine.calling = listener
            arguments = {"hook": listener.hook, "context": context, "from": old, "to": to}
            self.call_as(machine, "listener", "fsm.on-change", arguments)
        if due:
            self.in_any_order("fsm.on-change-order", starts)

    def _note_listener_order(self, machine: Machine, state_hooks: list[str]) -> None:
        """The MUSTs let a listener run at any point of the transition."""
        listeners = self.scripted(listener.hook for listener in machine.listeners)
        if not listeners:
            return
        groups = [listeners, *([*listeners, hook] for hook in state_hooks)]
        if any(interfere(self.hooks[name] for name in group) for group in groups):
            self.situation("fsm.on-change-order", listeners[0])
