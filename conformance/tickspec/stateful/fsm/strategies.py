"""The arguments of `FsmMachine`'s rules. Each prints as the call that makes it."""

from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Literal, NamedTuple

from hypothesis import strategies as st
from hypothesis.stateful import Bundle

Cause = Literal["go", "update", "guard"]
Place = Literal["enter", "exit", "update", "guard", "listener"]
Hooks = Literal["all", "shared", "every other", "enter only", "exit only", "none"]


@dataclass(frozen=True)
class Definition:
    """The first state is the initial one."""

    states: tuple[str, ...]
    guards: tuple[tuple[str, str], ...] = ()
    """Each goes from a state, or `*`, to a state."""
    hooks: Hooks = "all"
    """With "shared", one function is every `enter`, one every guard, and so on."""


@dataclass(frozen=True)
class Machine:
    name: str
    states: tuple[str, ...]
    """Those that rules may draw."""


class State(NamedTuple):
    machine: str
    name: str

    def __repr__(self) -> str:
        return f"State({self.machine!r}, {self.name!r})"


@cache
def states_of(machine: Machine) -> st.SearchStrategy[State]:
    """The initial state comes last, so that the simplest choice leads somewhere."""
    initial, *others = machine.states
    return st.sampled_from([State(machine.name, name) for name in (*others, initial)])


@cache
def _definitions_of(states: tuple[str, ...]) -> st.SearchStrategy[Definition]:
    pairs = [(source, to) for source, to in product((*states, "*"), states[::-1]) if source != to]
    guards = st.lists(st.sampled_from(pairs), max_size=8).map(tuple)
    hooks: list[Hooks] = ["all", "all", "all", "shared", "every other", "enter only", "exit only", "none"]
    return st.builds(Definition, states=st.just(states), guards=guards, hooks=st.sampled_from(hooks))


machines: Bundle[Machine] = Bundle("machines")
handles: Bundle[str] = Bundle("handles")
snapshots: Bundle[str] = Bundle("snapshots")
states = machines.flatmap(states_of)

definitions = st.sampled_from(
    [
        ("idle", "patrol"),
        ("idle", "patrol", "chase"),
        ("chase", "idle", "patrol"),
        ("patrol", "attack", "idle", "chase"),
        ("stunned", "dead", "attack"),
    ]
).flatmap(_definitions_of)
causes: st.SearchStrategy[Cause] = st.sampled_from(["go", "update", "guard"])
places: st.SearchStrategy[Place] = st.sampled_from(["enter", "exit", "update", "guard", "listener"])
contexts = st.sampled_from(["hero", "hero", "rival", "ghost"])
dts = st.sampled_from([1.0, 0.0, 0.25, 0.5, 1 / 64, 3 / 64, 7.5, 61.0, 1000.0, 4096 + 1 / 64])
