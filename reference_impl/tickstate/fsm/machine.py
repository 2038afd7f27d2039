"""A machine that its owner ticks."""

from collections.abc import Callable, Iterable, Mapping
from typing import Generic, Self, TypedDict

from tickstate.fsm.definition import C, Definition, FSMError, Node, State, Transition

_INFINITY = float("inf")

# What a machine is doing, in the words of its error messages. Plain strings, since enums are slow to look up.
_STOPPED = "has not been started"
_IDLE = "is already running"
_UPDATING = "is in an update hook"
_MOVED = "is in an update hook that has called go"
_GUARDING = "is asking a guard"
_SWITCHING = "is in a transition"


class Snapshot(TypedDict):
    running: bool
    current: str
    timeInState: float


class _Timer:
    __slots__ = ("time",)

    def __init__(self) -> None:
        self.time = 0.0


class FSM(Generic[C]):
    """`C` is the type of the context: the game's own object, which each call hands on to the hooks."""

    __slots__ = ("__weakref__", "_doing", "_listeners", "_node", "_nodes", "_timer", "_waiting")

    def __init__(
        self, initial: str, states: Mapping[str, State[C]], transitions: Iterable[Transition[C]] = ()
    ) -> None:
        self._set_up(Definition(initial, states, transitions))

    @classmethod
    def from_definition(cls, definition: Definition[C]) -> Self:
        machine = cls.__new__(cls)
        machine._set_up(definition)
        return machine

    def _set_up(self, definition: Definition[C]) -> None:
        self._nodes = definition.nodes
        self._node = definition.initial
        self._timer = _Timer()
        self._doing = _STOPPED
        # Tuples: an empty one takes no memory, and a loop over one does not see later changes.
        self._listeners: tuple[tuple[object, Callable[[str, str, C], object]], ...] = ()
        self._waiting: tuple[tuple[Node[C], C], ...] = ()

    @property
    def current(self) -> str:
        """Before `start`, the initial state."""
        return self._node.name

    @property
    def time_in_state(self) -> float:
        return self._timer.time

    def is_in(self, state: str) -> bool:
        """An unknown name raises, since it is a misspelling."""
        return self._nodes[state] is self._node

    @property
    def snapshot(self) -> Snapshot:
        """A copy for display and tests. It cannot change or restore a machine."""
        return {
            "running": self._doing is not _STOPPED,
            "current": self.current,
            "timeInState": self._timer.time,
        }

    def on_change(self, listener: Callable[[str, str, C], object]) -> Callable[[], None]:
        """Call `listener(source, to, context)` after each transition, until the result is called."""
        registration = object()
        self._listeners += ((registration, listener),)

        def unsubscribe() -> None:
            self._listeners = tuple(each for each in self._listeners if each[0] is not registration)

        return unsubscribe

    def start(self, context: C) -> None:
        """Enter the initial state. No listener hears of it."""
        if self._doing is not _STOPPED:
            raise FSMError(f"Cannot start: the machine {self._doing}.")
        self._doing = _SWITCHING
        try:
            if self._node.enter is not None:
                self._node.enter(context, self._timer, None)
            waiting = self._waiting
        finally:
            self._doing, self._waiting = _IDLE, ()
        if waiting:
            self._waiting = waiting[1:]
            self._transition(*waiting[0])

    def update(self, context: C, dt: float) -> None:
        """Add `dt` to the time and call the state's `update`. If that asks for nothing, ask the guards."""
        if self._doing is not _IDLE:
            raise FSMError(f"Cannot update: the machine {self._doing}.")
        if not 0.0 <= dt < _INFINITY:
            raise FSMError(f"dt must be finite and not negative, but is {dt!r}.")
        node, timer = self._node, self._timer
        timer.time += dt
        try:
            if (update := node.update) is not None:
                self._doing = _UPDATING
                target = update(context, dt, timer)
                if self._doing is _MOVED:
                    return
                if target is not None:
                    self._transition(self._nodes[target], context)
                    return
            self._doing = _GUARDING
            for when, to in node.guards:
                if when(context, timer):
                    self._transition(to, context)
                    return
        finally:
            self._doing = _IDLE

    def go(self, context: C, state: str) -> None:
        """Transition now. From `exit`, `enter` or a listener, wait until the running transition is over."""
        to = self._nodes[state]
        doing = self._doing
        if doing is _IDLE:
            self._transition(to, context)
        elif doing is _SWITCHING:
            self._waiting += ((to, context),)
        elif doing is _STOPPED or doing is _GUARDING:
            raise FSMError(f"Cannot go to {state!r}: the machine {doing}.")
        elif to is not self._node:
            try:
                self._transition(to, context)
            finally:
                self._doing = _MOVED

    def _transition(self, to: Node[C], context: C) -> None:
        """After an error, what has happened stands and any waiting `go` is dropped."""
        timer = self._timer
        self._doing = _SWITCHING
        try:
            while True:
                source = self._node
                if to is not source:
                    if (leave := source.exit) is not None:
                        leave(context, timer, to.name)
                    self._node = to
                    timer.time = 0.0
                    if (enter := to.enter) is not None:
                        enter(context, timer, source.name)
                    if self._listeners:
                        for _, listener in self._listeners:
                            listener(source.name, to.name, context)
                if not self._waiting:
                    return
                (to, context), self._waiting = self._waiting[0], self._waiting[1:]
        except BaseException:
            self._waiting = ()
            raise
        finally:
            self._doing = _IDLE
