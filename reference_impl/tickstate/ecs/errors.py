"""What a world refuses."""

from tickstate.errors import PicklableError


class ComponentAlreadyPresentError(PicklableError):
    def __init__(self, entity: object, component: str) -> None:
        super().__init__(f"Entity {entity!r} already has the component {component!r}. Remove that one first.")
        self.entity = entity
        self.component = component


class DeadEntityError(PicklableError, LookupError):
    def __init__(self, entity: object) -> None:
        super().__init__(f"Entity {entity!r} is not alive in this world, so it cannot take a component.")
        self.entity = entity


class ScheduleError(RuntimeError):
    """A change to the systems, or a frame, that cannot be carried out. Nothing has changed."""
