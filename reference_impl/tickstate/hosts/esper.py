"""World states on the entities of an esper world."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import esper

from tickstate.ecs import ComponentAlreadyPresentError, DeadEntityError, Runtime


class EsperHost(Runtime):
    """Bound to one esper world: the one named, or the one that is current as the host is made.

    An entity that waits for esper's deferred deletion counts as dead, and is left for esper to remove.
    """

    def __init__(self, world: str | None = None) -> None:
        super().__init__()
        self.name = esper.current_world if world is None else world
        self._types: dict[str, type] = {}  # esper knows a component by a class, never by a name.

    @contextmanager
    def active(self) -> Iterator[None]:
        """Make this esper's current world for the block. If it already is, a switch in the block stands."""
        outer = esper.current_world
        if outer == self.name:
            yield
            return
        esper.switch_world(self.name)
        try:
            yield
        finally:
            esper.switch_world(outer)

    def update(self, dt: float = 0.0) -> None:
        """Run the host's systems, with its world current. It does not call `esper.process`."""
        with self.active():
            super().update(dt)

    def is_alive(self, entity: int) -> bool:
        with self.active():
            return esper.entity_exists(entity)

    def despawn(self, entity: int) -> None:
        with self.active():
            if esper.entity_exists(entity):
                esper.delete_entity(entity, immediate=True)

    def add_component(self, entity: int, name: str, value: object) -> None:
        with self.active():
            if not esper.entity_exists(entity):
                raise DeadEntityError(entity)
            if name not in self._types:
                self._types[name] = type(name, (), {})
            if esper.has_component(entity, self._types[name]):
                raise ComponentAlreadyPresentError(entity, name)
            esper.add_component(entity, value, type_alias=self._types[name])

    def get_component(self, entity: int, name: str) -> Any:
        """None where the entity lacks it or is dead."""
        with self.active():
            if name in self._types and esper.entity_exists(entity):
                return esper.try_component(entity, self._types[name])
            return None

    def query(self, name: str) -> list[tuple[int, Any]]:
        if name not in self._types:
            return []
        with self.active():
            rows: list[tuple[int, Any]] = esper.get_component(self._types[name])
            return [row for row in rows if esper.entity_exists(row[0])]

    def unregister_component(self, name: str) -> None:
        if (component_type := self._types.pop(name, None)) is not None:
            with self.active():
                rows: list[tuple[int, Any]] = esper.get_component(component_type)
                for entity, _ in rows:
                    esper.remove_component(entity, component_type)

    @property
    def component_names(self) -> tuple[str, ...]:
        """Those that were added through this host."""
        return tuple(self._types)
