"""An enumerated case of the FSM: its machines, the places of a call, and the probe."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from tickspec.model.case_builder import GeneratorConfig, command
from tickspec.model.fsm.commands import FsmModel
from tickspec.protocol import Command
from tickspec.systematic.case import EnumeratedCase, LeftOutError, Script

STATE_HOOKS = ("enter", "update", "exit")
CAUSES = ("go", "return", "guard")
_HOOKS_IN_ORDER = ("update", "guard", "exit", "enter", "listener")
_CONTEXTS = ("hero", "rival", "ghost")
_TIME_STEPS = (0.25, 1 / 64, 1.5, 3 / 64)

Record = dict[str, Any]
Action = Callable[["FsmCase"], list[Command]]
"""Sends whatever must be there first, and gives the commands to be made in the event's place."""


@dataclass(frozen=True)
class Place:
    hook: str
    cause: str
    """Of the transition in which it runs: one of `CAUSES`, or "nothing" for an update that stays."""

    @property
    def moment(self) -> int:
        return _HOOKS_IN_ORDER.index(self.hook)


def hooked_states(names: Sequence[str], prefix: str = "") -> list[Record]:
    """Seven sets of hooks serve any number of states, since no mask hides 7."""
    return [
        {"name": name, **{kind: f"{prefix}{kind} {at % 7 + 1}" for kind in STATE_HOOKS}}
        for at, name in enumerate(names)
    ]


def guard(source: str, to: str, hook: str) -> Record:
    return {"from": source, "to": to, "when": hook}


def ring_of_guards(names: Sequence[str], prefix: str = "") -> list[Record]:
    """From each state to the next."""
    return [
        guard(name, names[(at + 1) % len(names)], f"{prefix}guard {at % 7 + 1}")
        for at, name in enumerate(names)
    ]


class FsmCase(EnumeratedCase[FsmModel]):
    def __init__(self, config: GeneratorConfig) -> None:
        super().__init__(FsmModel, config)
        self.machine = ""
        """The one that events happen to."""
        self.other = self.twin = ""
        self.handles: list[str] = []
        self.own_handle = ""
        """Of the listener whose script is being written."""
        self.place: Place | None = None
        """Of the latest event that is scheduled."""
        self._scheduled: dict[str, Script] = {}
        self._listener = ""
        self._calls = 0

    # Machines

    def building(self, states: list[Record], guards: list[Record], initial: str | None = None) -> Command:
        """Makes the hooks, and leaves out what is beyond the backend's limits."""
        states = states[: self.model.limit("states")]
        dropped = {end for each in guards for end in (each["from"], each["to"])} - {"*"}
        dropped -= {state["name"] for state in states}
        guards = [each for each in guards if dropped.isdisjoint((each["from"], each["to"]))]
        guards = guards[: self.model.limit("guards")]
        hooks = [state[kind] for state in states for kind in STATE_HOOKS if kind in state]
        for hook in (*hooks, *(each["when"] for each in guards)):
            if hook not in self.model.hooks:
                self.send({"op": "hook", "hook": hook})
        initial = states[0]["name"] if initial is None else initial
        if "fsm.start-enters" in self.model.allowed.failed:
            # Nothing says when such a backend calls the first `enter`, so the model allows none.
            states = [_without_enter(state) if state["name"] == initial else state for state in states]
        machine = self.new_name("machine")
        return command("machine", machine=machine, initial=initial, states=states, transitions=guards)

    def build(self, states: list[Record], guards: list[Record], initial: str | None = None) -> str:
        self.require(building := self.building(states, guards, initial))
        return str(building["machine"])

    def starting(self, machine: str) -> Command:
        return {"op": "start", "machine": machine, "context": self.context(machine)}

    def start(self, machine: str) -> str:
        self.require(self.starting(machine))
        return machine

    def listening(self, machine: str, hook: str = "") -> Command:
        hook = hook or self.script(self.new_name("listener"))
        return {"op": "listen", "machine": machine, "hook": hook, "handle": self.new_name("handle")}

    def listen(self, machine: str) -> str:
        self.require(listening := self.listening(machine))
        return str(listening["handle"])

    def current(self, machine: str) -> str:
        return self.model.machines[machine].current

    def hook_of(self, machine: str, state: str, kind: str) -> str:
        hook: str | None = self.model.machines[machine].definition.states[state].get(kind)
        if not hook:
            raise LeftOutError
        return hook

    def guard_from(self, machine: str, state: str) -> Record:
        """The state's first guard of its own."""
        for each in self.model.machines[machine].definition.guards:
            if each["from"] == state:
                return each
        raise LeftOutError

    def state_after(self, machine: str, state: str) -> str:
        """Where its first guard leads, or else another state."""
        with suppress(LeftOutError):
            return str(self.guard_from(machine, state)["to"])
        return next((each for each in self.model.machines[machine].definition.states if each != state), state)

    # Calls

    def context(self, machine: str) -> str:
        """Another for each outer call, and another for a second machine."""
        return _CONTEXTS[(self._calls + (machine != self.machine)) % len(_CONTEXTS)]

    def go(self, machine: str, to: str) -> Command:
        return {"op": "go", "machine": machine, "context": self.context(machine), "to": to}

    def update(self, machine: str, dt: float | None = None) -> Command:
        if dt is None:
            dt = _TIME_STEPS[(self._calls + (machine != self.machine)) % len(_TIME_STEPS)]
        return {"op": "update", "machine": machine, "context": self.context(machine), "dt": dt}

    def causing(self, machine: str, cause: str, to: str | None = None) -> Command:
        """The call that makes a transition, once the hook that is to ask for it has been told to."""
        here = self.current(machine)
        to = self.state_after(machine, here) if to is None else to
        if cause == "go":
            return self.go(machine, to)
        if cause == "return":
            self._tell_to_return(self.hook_of(machine, here, "update"), to)
        elif cause == "guard":
            self._tell_to_return(self.guard_from(machine, here)["when"], True)
        return self.update(machine)

    def _tell_to_return(self, hook: str, value: object) -> None:
        if hook in self._scheduled:
            self._scheduled[hook].returns = value
        else:
            self.require({"op": "hook", "hook": hook, "returns": value, "once": True})

    def call(self, call: Command) -> None:
        """One that may be refused."""
        self.builder.send_clearing_hooks(call)
        self._calls += 1

    def move(self, machine: str, cause: str, to: str | None = None) -> None:
        """Where that is possible."""
        with suppress(LeftOutError):
            self.call(self.causing(machine, cause, to))

    # Events

    def do(self, action: Action) -> None:
        self.run_scheduled()
        self.require(*action(self))
        self._calls += 1

    def schedule(self, place: Place, action: Action, returns: object = None) -> None:
        """In the call of the events before it, if that gets to its place after theirs. Else in the next."""
        if self.place and not self._reaches(self.place, place):
            self.run_scheduled()
        if not self.place:
            self._move_to_state_for(place)
        hook = self._hook_at(place)
        self.place = place
        script = self._scheduled.setdefault(hook, Script([]))
        script.do += action(self)
        script.returns = returns

    def _reaches(self, last: Place, place: Place) -> bool:
        commands = [each for script in self._scheduled.values() for each in script.do]
        goes = any(each["op"] == "go" and each["machine"] == self.machine for each in commands)
        ends = any(script.throws for script in self._scheduled.values()) or (goes and last.hook == "update")
        return place.cause == last.cause and place.moment >= last.moment and not ends

    def _move_to_state_for(self, place: Place) -> None:
        """Not every state has every hook."""
        for _ in range(2):
            with suppress(LeftOutError):
                self.hook_of(self.machine, self.current(self.machine), "update")
                self._hook_at(place)
                return
            self.move(self.machine, "guard")

    def _hook_at(self, place: Place) -> str:
        machine, here = self.machine, self.current(self.machine)
        if place.hook == "listener":
            known = self.model.handles.get(self._listener)
            if not known or known.released or known.machine is not self.model.machines[machine]:
                self._listener = self.own_handle = self.listen(machine)
            elif self.place is None or self.place.hook != "listener":
                self.own_handle = self._listener
            return self.model.handles[self._listener].hook
        if place.hook == "guard":
            return str(self.guard_from(machine, here)["when"])
        state = self.state_after(machine, here) if place.hook == "enter" else here
        return self.hook_of(machine, state, place.hook)

    def run_scheduled(self) -> None:
        if self.place:
            call, scripts = self.causing(self.machine, self.place.cause), self._scheduled
            self.drop_scheduled()
            self.run_scripts(scripts, call)
            self._calls += 1

    def drop_scheduled(self) -> None:
        self.place, self._scheduled, self.own_handle = None, {}, ""

    def probe(self, *, full: bool) -> None:
        machine = self.machine
        self.read_everything(full=full)
        self.move(machine, "nothing")
        self.move(machine, "guard")
        self.send(self.listening(machine))
        self.move(machine, "go")
        self.move(machine, "return")
        self.move(machine, "nothing")
        for other in filter(None, (self.other, self.twin)):
            self.move(other, "guard")
            self.move(other, "nothing")
        self.read_everything()


def _without_enter(state: Record) -> Record:
    return {key: value for key, value in state.items() if key != "enter"}
