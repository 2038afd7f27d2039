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
_MOST_READ = 3
"""How many states a look asks about, besides the current one. A full look asks about one more."""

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
        self.round: list[str] = []
        """The handles of three listeners, of which the second is a place for events."""
        self.place: Place | None = None
        """Of the latest event that is scheduled."""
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

    def passing_on(self, machine: str, to: str) -> Command:
        """The `go` to the next state, once that state's `enter` has been told to go on to this one."""
        middle = self.state_after(machine, self.current(machine))
        self.script(self.hook_of(machine, middle, "enter"), [self.go(machine, to)], once=True)
        return self.go(machine, middle)

    def _tell_to_return(self, hook: str, value: object) -> None:
        if hook in self.scheduled:
            self.scheduled[hook].returns = value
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
        script = self.scheduled.setdefault(hook, Script([]))
        script.do += action(self)
        script.returns = returns

    def _reaches(self, last: Place, place: Place) -> bool:
        commands = [each for script in self.scheduled.values() for each in script.do]
        goes = any(each["op"] == "go" and each["machine"] == self.machine for each in commands)
        ends = any(script.throws for script in self.scheduled.values()) or (goes and last.hook == "update")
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
            if not self.round or any(self.model.handles[handle].released for handle in self.round):
                self.round = [self.listen(machine) for _ in range(3)]
            return self.model.handles[self.round[1]].hook
        if place.hook == "guard":
            return str(self.guard_from(machine, here)["when"])
        state = self.state_after(machine, here) if place.hook == "enter" else here
        return self.hook_of(machine, state, place.hook)

    def run_scheduled(self) -> None:
        if self.place:
            self.run_scripts(self.causing(self.machine, self.place.cause))
            self._calls += 1

    def drop_scheduled(self) -> None:
        super().drop_scheduled()
        self.place = None

    def move_to(self, machine: str) -> None:
        """Later events happen to this one."""
        self.machine, self.handles, self.round = machine, [], []

    # The probe

    def names_in_use(self, *, full: bool) -> dict[str, Sequence[str]]:
        here = self.current(self.machine)
        states = self.model.machines[self.machine].definition.states
        return {
            "machine": [machine for machine in (self.machine, self.other, self.twin) if machine],
            "state": list(dict.fromkeys([here, *list(states)[-_MOST_READ - full :]])),
            "snapshot": list(self.model.snapshots)[-1:],
        }

    def probe(self) -> None:
        machine = self.machine
        self.read_everything()
        if self.builder.predictions[-1].situations:
            self._use_a_new_machine()
            # A twin shares its hooks, so only the invariants judge it. They know where a `go` must end.
            for twin in filter(None, [self.twin]):
                self.move(twin, "go")
                self.send({"op": "read", "machine": twin})
        self.move(machine, "nothing")
        self.move(machine, CAUSES[self._calls % len(CAUSES)])
        for other in filter(None, (self.other, self.twin)):
            self.move(other, "guard")
        self.other = self.twin = ""
        # A `go` from `enter` would be a situation with listeners.
        for handle, listener in self.model.handles.items():
            if listener.machine is self.model.machines[machine] and not listener.released:
                self.send({"op": "release", "handle": handle})
        self.handles = []

    def _use_a_new_machine(self) -> None:
        """Whatever a situation has done to one machine, another with hooks of its own is judged in full."""
        states = list(self.model.machines[self.machine].definition.states)[-3:]
        hooks = {kind: self.script(f"new {kind}") for kind in (*STATE_HOOKS, "when")}
        when = hooks.pop("when")
        with suppress(LeftOutError):
            new = self.build(
                [{"name": name, **hooks} for name in states],
                [guard(states[0], states[len(states) // 2], when)],
            )
            self.call(self.starting(new))
            self.move(new, "nothing")
            self.call(self.passing_on(new, states[-1]))
            self.send(self.listening(new))
            self.move(new, "go")

    def start_afresh(self) -> None:
        definition = self.model.machines[self.machine].definition
        with suppress(LeftOutError):
            self.move_to(
                self.start(
                    self.build(list(definition.states.values()), definition.guards, definition.initial)
                )
            )
            self.move(self.machine, "nothing")
        # Only a situation is to come, so listeners do no harm, and show what it does.
        for _ in range(2):
            self.send(self.listening(self.machine))

    def long_probe(self, *, is_last: bool) -> None:
        self.read_everything(full=True)
        self.send(self.listening(self.machine))
        for cause in ("nothing", *reversed(CAUSES), "nothing"):
            self.move(self.machine, cause)
        self.read_everything()


def _without_enter(state: Record) -> Record:
    return {key: value for key, value in state.items() if key != "enter"}
