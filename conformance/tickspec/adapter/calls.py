"""The calls into a library: all that the author of an adapter writes. Let the library's errors propagate.

Leave a method out only where the library has nothing for it. `hello` then lists it under `lacks`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

Release = Callable[[], object]


class ErrorResult(NamedTuple):
    """Return this from `request`, `current` or `previous` where the library returned an error."""

    error: Any


class StateCalls(ABC):
    """Overriding an optional method declares its capability."""

    declares: Iterable[str] = ()
    """Add "state.worlds" and "state.dispose" where they hold."""
    duplicate_component: type[BaseException] | tuple[type[BaseException], ...] = ()
    """The error that a second scope on one entity raises."""

    @abstractmethod
    def define(self, name: str, variants: list[str]) -> Any:
        """Give the token."""

    @abstractmethod
    def describe(self, token: Any) -> tuple[str, Iterable[str], str, Mapping[str, int]]:
        """The token's name, variants, default and map of indices."""

    @abstractmethod
    def world(self) -> Any:
        """A world without the plugin."""

    @abstractmethod
    def install(self, world: Any) -> Release: ...

    @abstractmethod
    def request(self, world: Any, token: Any, variant: str, force: bool) -> object: ...

    @abstractmethod
    def current(self, world: Any, token: Any) -> object: ...

    def previous(self, world: Any, token: Any) -> object:
        """May be left out."""
        raise NotImplementedError

    def subscribe(self, token: Any, variant: str, edge: str, callback: Callable[[Any], object]) -> Release:
        """May be left out. `edge` is "enter" or "exit"."""
        raise NotImplementedError

    @abstractmethod
    def spawn(self, world: Any) -> Any: ...

    @abstractmethod
    def despawn(self, world: Any, entity: Any) -> object: ...

    @abstractmethod
    def alive(self, world: Any, entity: Any) -> bool: ...

    def scope(self, world: Any, entity: Any, token: Any, variant: str, edge: str) -> object:
        """May be left out."""
        raise NotImplementedError

    @abstractmethod
    def frame(self, world: Any) -> object: ...

    def describe_error(self, error: Any) -> dict[str, Any] | None:
        """The four fields of a state error, or None for any other error."""
        if not hasattr(error, "code"):
            return None
        return {key: getattr(error, key, None) for key in ("code", "expected", "hint", "detail")}

    def reset(self) -> None:
        """Optional, `reset`: make the library forget all tokens and callbacks."""
        raise NotImplementedError

    def codes(self) -> Iterable[str]:
        """Optional, `state.codes`."""
        raise NotImplementedError

    def label(self, token: Any, variant: str, edge: str) -> str:
        """Optional, `state.labels`."""
        raise NotImplementedError

    def system(
        self, world: Any, name: str, run: Callable[[Any], object], before: list[str], after: list[str]
    ) -> object:
        """Optional, `state.schedule`."""
        raise NotImplementedError

    def app(self, world: Any | None) -> tuple[Any, Release]:
        """Optional, `state.app`: the app's world, and the disposer of its state plugin."""
        raise NotImplementedError

    def pending(self, world: Any, token: Any) -> tuple[str, bool] | None:
        """Optional, `state.inspect` with the next two: the variant and force flag of the request."""
        raise NotImplementedError

    def marker(self, world: Any, entity: Any, component: str) -> tuple[int, int] | None:
        """The mode and value of the entity's component of this name."""
        raise NotImplementedError

    def footprint(self, world: Any) -> tuple[int | None, int | None, int | None]:
        """How many systems, component types and resources the world has."""
        raise NotImplementedError


class Hooks(NamedTuple):
    """Call them as `enter(context, time, source)`, `update(context, time, dt)`, `exit(context, time, to)`."""

    enter: Callable[[Any, float, str | None], Any] | None
    update: Callable[[Any, float, float], Any] | None
    exit: Callable[[Any, float, str], Any] | None


class Guard(NamedTuple):
    """Call it as `when(context, time)`."""

    source: str
    to: str
    when: Callable[[Any, float], bool]


@dataclass(frozen=True)
class FsmDefinition:
    initial: str
    states: Mapping[str, Hooks]
    guards: Sequence[Guard]


class FsmCalls(ABC):
    declares: Iterable[str] = ()
    """Add "fsm.reentrant" where a hook may call its own machine."""

    @abstractmethod
    def define(self, definition: FsmDefinition) -> Any:
        """The library's own form of the definition. `build` may get it more than once."""

    @abstractmethod
    def build(self, definition: Any) -> Any:
        """Give a machine."""

    @abstractmethod
    def start(self, machine: Any, context: Any) -> object: ...

    @abstractmethod
    def update(self, machine: Any, context: Any, dt: float) -> object: ...

    def go(self, machine: Any, context: Any, to: str) -> object:
        """May be left out."""
        raise NotImplementedError

    @abstractmethod
    def read(self, machine: Any) -> tuple[str, float]:
        """The current state, and the time in it."""

    def is_in(self, machine: Any, state: str) -> bool:
        """May be left out."""
        raise NotImplementedError

    def listen(self, machine: Any, listener: Callable[[str, str, Any], object]) -> Release:
        """May be left out. Call it as `listener(source, to, context)`."""
        raise NotImplementedError

    def snapshot(self, machine: Any) -> Any:
        """May be left out. The library's own snapshot object, not a copy."""
        raise NotImplementedError

    def snapshot_as_json(self, snapshot: Any) -> Any:
        """Override this where a snapshot's keys are not `running`, `current` and `timeInState`."""
        return snapshot

    def reset(self) -> None:
        """Override this where machines share anything that outlives them."""
        return
