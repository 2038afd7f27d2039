"""What the hooks, guards and listeners of `FsmMachine` do. Each prints as the call that makes it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from hypothesis import strategies as st

from tickspec.model import names
from tickspec.model.fsm.commands import FsmModel
from tickspec.protocol import Command

Whose = Literal["its machine", "another machine"]


@dataclass(frozen=True)
class Transition:
    """One that is about to run, and that a hook's actions are relative to."""

    model: FsmModel
    new_name: Callable[[str], str]
    machine: str
    old: str
    new: str
    context: str

    def subject(self, whose: Whose) -> list[str]:
        """Empty where there is no other running machine."""
        if whose == "its machine":
            return [self.machine]
        return [name for name, each in self.model.machines.items() if each.running and name != self.machine][
            -1:
        ]

    def live_handles(self, machine: str) -> list[str]:
        held, wanted = self.model.handles.items(), self.model.machines[machine]
        return [name for name, each in held if each.machine is wanted and not each.released]


class Action(ABC):
    @abstractmethod
    def commands(self, during: Transition) -> Iterator[Command]:
        """A `hook` command among them is sent beforehand."""


@dataclass(frozen=True)
class ReadsMachine(Action):
    """In every way: the state and its time, `is`, and a snapshot."""

    whose: Whose = "its machine"

    def commands(self, during: Transition) -> Iterator[Command]:
        for machine in during.subject(self.whose):
            yield {"op": "read", "machine": machine}
            for state in dict.fromkeys((during.old, during.new)):
                if state in during.model.machines[machine].definition.states:
                    yield {"op": "is", "machine": machine, "state": state}
            yield {"op": "snapshot", "machine": machine, "snapshot": during.new_name("snapshot")}


@dataclass(frozen=True)
class MovesAnotherMachine(Action):
    by: Literal["go", "update", "guard", "staying"] = "go"

    def commands(self, during: Transition) -> Iterator[Command]:
        for name in during.subject("another machine"):
            other, call = during.model.machines[name], {"machine": name, "context": "stranger"}
            states, here = other.definition.states, other.current
            to = next((state for state in states if state != here), here)
            guards = [g for g in other.definition.guards if g["from"] in (here, "*") and g["to"] != here]
            if self.by == "update" and states[here].get("update"):
                yield {"op": "hook", "hook": states[here]["update"], "returns": to, "once": True}
            elif self.by == "guard" and guards:
                yield {"op": "hook", "hook": guards[-1]["when"], "returns": True, "once": True}
            yield {"op": "go", **call, "to": to} if self.by == "go" else {"op": "update", **call, "dt": 0.125}


@dataclass(frozen=True)
class AddsListener(Action):
    to: Whose = "its machine"

    def commands(self, during: Transition) -> Iterator[Command]:
        for machine in during.subject(self.to):
            yield {"op": "hook", "hook": (hook := during.new_name("listener"))}
            yield {"op": "listen", "machine": machine, "hook": hook, "handle": during.new_name("handle")}


@dataclass(frozen=True)
class ReleasesListener(Action):
    of: Whose = "its machine"
    which: Literal["oldest", "latest"] = "oldest"

    def commands(self, during: Transition) -> Iterator[Command]:
        for handles in map(during.live_handles, during.subject(self.of)):
            for handle in handles[:1] if self.which == "oldest" else handles[-1:]:
                yield {"op": "release", "handle": handle}


@dataclass(frozen=True)
class Goes(Action):
    to: Literal["a third state", "the old state", "the new state", "an unknown state"] = "a third state"
    context: str | None = None
    """None: the outer call's."""

    def commands(self, during: Transition) -> Iterator[Command]:
        states = during.model.machines[during.machine].definition.states
        third = next((state for state in states if state not in (during.old, during.new)), during.old)
        targets = {"a third state": third, "the old state": during.old, "the new state": during.new}
        to = targets.get(self.to, names.UNKNOWN)
        yield {"op": "go", "machine": during.machine, "context": self.context or during.context, "to": to}


@dataclass(frozen=True)
class Raises(Action):
    def commands(self, during: Transition) -> Iterator[Command]:
        yield {"op": "throw", "tag": during.new_name("error")}


_ACTIONS: list[Action] = [
    *[ReadsMachine()] * 4,
    ReadsMachine("another machine"),
    *[MovesAnotherMachine()] * 2,
    MovesAnotherMachine("update"),
    MovesAnotherMachine("guard"),
    MovesAnotherMachine("staying"),
    AddsListener(),
    AddsListener("another machine"),
    ReleasesListener(),
    ReleasesListener("another machine"),
]
_IN_SITUATIONS: list[Action] = [
    *[Goes()] * 2,
    Goes("the old state"),
    Goes("the new state"),
    Goes("an unknown state"),
    Goes(context="stranger"),
    AddsListener(),
    ReleasesListener(),
    ReleasesListener(which="latest"),
    *[Raises()] * 2,
    ReadsMachine(),
]


def _scripts(actions: list[Action]) -> st.SearchStrategy[tuple[Action, ...]]:
    one = st.sampled_from(actions)
    return st.tuples(one) | st.tuples(one, one)


scripts = _scripts(_ACTIONS)
scripts_for_another_machine = _scripts(
    [
        *(MovesAnotherMachine(by) for by in ("go", "update", "guard", "staying")),
        ReleasesListener("another machine"),
    ]
)
scripts_in_situations = _scripts(_IN_SITUATIONS)
