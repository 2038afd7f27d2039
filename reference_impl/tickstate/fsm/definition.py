"""What a machine is built from."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Generic, NoReturn, Protocol, TypeVar

C = TypeVar("C")

ANY_STATE = "*"


class FSMError(Exception):
    """A call that the machine refuses."""


class UnknownStateError(FSMError):
    def __init__(self, name: object, known: Iterable[str]) -> None:
        names = list(known)
        nearest = get_close_matches(str(name), names, n=1)
        hint = f"Did you mean {nearest[0]!r}?" if nearest else f"The states are {names}."
        super().__init__(f"There is no state {name!r}. {hint}")


class Info(Protocol):
    """A live view of the machine's timer. Keep `info.time`, not `info`."""

    @property
    def time(self) -> float:
        """Seconds in the current state, the running update's `dt` included."""


@dataclass(frozen=True)
class State(Generic[C]):
    """Hooks: `enter(context, info, source)`, `update(context, dt, info)` and `exit(context, info, to)`."""

    enter: Callable[[C, Info, str | None], object] | None = None
    update: Callable[[C, float, Info], str | None] | None = None
    exit: Callable[[C, Info, str], object] | None = None


@dataclass(frozen=True)
class Transition(Generic[C]):
    """`source` may be "*", for every state."""

    source: str
    to: str
    when: Callable[[C, Info], object]


class Node(Generic[C]):
    """A state together with the guards that apply in it, so that a tick looks nothing up."""

    __slots__ = ("enter", "exit", "guards", "name", "update")

    def __init__(self, name: str, state: State[C]) -> None:
        self.name = name
        self.enter, self.update, self.exit = state.enter, state.update, state.exit
        self.guards: list[tuple[Callable[[C, Info], object], Node[C]]] = []


class Nodes(dict[str, Node[C]]):
    def __missing__(self, name: str) -> NoReturn:
        raise UnknownStateError(name, self)


class Definition(Generic[C]):
    """Validated once, and shared by any number of machines. Later changes to the arguments have no effect."""

    def __init__(
        self, initial: str, states: Mapping[str, State[C]], transitions: Iterable[Transition[C]] = ()
    ) -> None:
        if ANY_STATE in states:
            raise FSMError(f"No state can be named {ANY_STATE!r}, which stands for every state.")
        self.nodes: Nodes[C] = Nodes((name, Node(name, state)) for name, state in states.items())
        self.initial = self.nodes[initial]
        for transition in transitions:
            if not callable(transition.when):
                raise FSMError(f"The transition to {transition.to!r} needs a function as `when`.")
            guard = (transition.when, self.nodes[transition.to])
            everywhere = transition.source == ANY_STATE
            for node in self.nodes.values() if everywhere else [self.nodes[transition.source]]:
                node.guards.append(guard)
