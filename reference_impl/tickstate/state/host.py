"""All that the state layer knows of a world."""

from collections.abc import Callable, Iterable
from typing import Any, Protocol


class Host(Protocol):
    def get_resource(self, name: str) -> Any:
        """None where there is no such resource."""

    def insert_resource(self, name: str, value: object) -> None:
        """Replaces any resource of this name."""

    def remove_resource(self, name: str) -> None: ...

    def add_system(
        self, name: str, system: Callable[[Any], object], *, before: Iterable[str], after: Iterable[str]
    ) -> None: ...

    def remove_system(self, name: str) -> None: ...

    def add_component(self, entity: Any, name: str, value: object) -> None:
        """Raises `ComponentAlreadyPresentError` where the entity has one of this name."""

    def unregister_component(self, name: str) -> None:
        """Takes the component from every entity, and forgets its type."""

    def query(self, name: str) -> Iterable[tuple[Any, ...]]:
        """`(entity, component)` for each live entity that has it. Must survive despawns in the loop."""

    def despawn(self, entity: Any) -> None:
        """Takes effect at once, and does nothing to a dead entity."""
