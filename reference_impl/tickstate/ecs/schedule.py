"""Named systems, run in an order that keeps their constraints."""

from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush
from itertools import chain
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from tickstate.ecs.errors import ScheduleError
from tickstate.functions import require_plain_function

W = TypeVar("W")

_Side = Literal["earlier", "later"]


class _System(NamedTuple, Generic[W]):
    run: Callable[[W], object]
    before: frozenset[str]
    after: frozenset[str]
    run_if: Callable[[W], bool] | None

    def positions(self) -> list[tuple[_Side, str]]:
        """This system is earlier or later than each of these names."""
        earlier: list[tuple[_Side, str]] = [("earlier", name) for name in self.before]
        return earlier + [("later", name) for name in self.after]


class Schedule(Generic[W]):
    """A constraint that names an absent system holds from the moment that system is added."""

    def __init__(self) -> None:
        self._systems: dict[str, _System[W]] = {}
        # The constraints as seen from the name that they mention: who asked to be earlier or later than it.
        self._asked: dict[tuple[_Side, str], set[str]] = {}
        self._order: list[_System[W]] | None = None  # None after a change, until a frame begins.
        self.running = False

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._systems)

    def add(
        self,
        name: str,
        system: Callable[[W], object],
        before: Iterable[str] = (),
        after: Iterable[str] = (),
        run_if: Callable[[W], bool] | None = None,
    ) -> None:
        require_plain_function(system, f"The system {name!r}")
        if run_if is not None:
            require_plain_function(run_if, f"The `run_if` of {name!r}")
        if name in self._systems:
            raise ScheduleError(f"There is already a system named {name!r}. Remove it, or use another name.")
        self._systems[name] = added = _System(system, _names(before), _names(after), run_if)
        for position in added.positions():
            self._asked.setdefault(position, set()).add(name)
        self._order = None
        if cycle := self._cycle_through(name):
            self.remove(name)
            raise ScheduleError(f"These systems wait for each other: {', '.join(map(repr, cycle))}.")

    def remove(self, name: str) -> None:
        if name in self._systems:
            for position in self._systems.pop(name).positions():
                self._asked[position].remove(name)
                if not self._asked[position]:
                    del self._asked[position]
            self._order = None

    def run(self, world: W) -> None:
        """Run the systems that are there now. An error in one ends the frame, and comes out of this call."""
        if self._order is None:
            self._order = self._sorted()
        self.running = True
        try:
            for run, _, _, run_if in self._order:
                if run_if is None or run_if(world):
                    run(world)
        finally:
            self.running = False

    def _sorted(self) -> list[_System[W]]:
        """Filled from the end, with the last added system that no remaining system has to follow."""
        rank = {name: -place for place, name in enumerate(self._systems)}
        followers = {name: len(list(self._neighbours("later", name))) for name in rank}
        ready = sorted((rank[name], name) for name in rank if not followers[name])
        order = []
        while ready:
            _, name = heappop(ready)
            order.append(self._systems[name])
            for earlier in self._neighbours("earlier", name):
                followers[earlier] -= 1
                if not followers[earlier]:
                    heappush(ready, (rank[earlier], earlier))
        return order[::-1]

    def _cycle_through(self, name: str) -> list[str]:
        # Both searches would meet a cycle, so they take turns and stop with the shorter.
        searches = zip(self._reachable("earlier", name), self._reachable("later", name), strict=False)
        if not any(name in found for found in searches):
            return []
        cycle = set(self._reachable("earlier", name)).intersection(self._reachable("later", name))
        return [other for other in self._systems if other in cycle]

    def _reachable(self, side: _Side, name: str) -> Iterator[str]:
        seen, pending = set(), [name]
        while pending:
            for other in self._neighbours(side, pending.pop()):
                if other not in seen:
                    seen.add(other)
                    pending.append(other)
                    yield other

    def _neighbours(self, side: _Side, name: str) -> Iterator[str]:
        system = self._systems[name]
        named = system.after if side == "earlier" else system.before
        return filter(self._systems.__contains__, chain(named, self._asked.get((side, name), ())))

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A copy has the same systems, and is not in a frame."""
        Schedule.__init__(self)
        for name, system in state["_systems"].items():
            self.add(name, *system)


def _names(names: Iterable[str]) -> frozenset[str]:
    return frozenset([names] if isinstance(names, str) else names)
