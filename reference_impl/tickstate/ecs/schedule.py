"""Named systems, run in an order that keeps their constraints."""

from collections.abc import Callable, Iterable
from graphlib import CycleError, TopologicalSorter
from typing import Generic, NamedTuple, TypeVar

from tickstate.ecs.errors import ScheduleError

W = TypeVar("W")


class _System(NamedTuple, Generic[W]):
    run: Callable[[W], object]
    before: tuple[str, ...]
    after: tuple[str, ...]
    run_if: Callable[[W], bool] | None


class Schedule(Generic[W]):
    """A constraint that names an absent system holds from the moment that system is added."""

    def __init__(self) -> None:
        self._systems: dict[str, _System[W]] = {}
        self._order: list[_System[W]] = []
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
        if name in self._systems:
            raise ScheduleError(f"There is already a system named {name!r}. Remove it, or use another name.")
        self._replace({**self._systems, name: _System(system, _names(before), _names(after), run_if)})

    def remove(self, name: str) -> None:
        self._replace({other: system for other, system in self._systems.items() if other != name})

    def _replace(self, systems: dict[str, _System[W]]) -> None:
        if self.running:
            raise ScheduleError("Systems cannot be added or removed during a frame. Do it between frames.")
        waits_for = {
            name: [other for other in each.after if other in systems] for name, each in systems.items()
        }
        for name, system in systems.items():
            for later in system.before:
                waits_for.get(later, []).append(name)
        try:
            self._order = [systems[name] for name in TopologicalSorter(waits_for).static_order()]
        except CycleError as cycle:
            raise ScheduleError(f"These systems wait for each other: {' -> '.join(cycle.args[1])}.") from None
        self._systems = systems

    def run(self, world: W) -> None:
        """An error in a system ends the frame, and comes out of this call."""
        self.running = True
        try:
            for run, _, _, run_if in self._order:
                if run_if is None or run_if(world):
                    run(world)
        finally:
            self.running = False


def _names(names: Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)
