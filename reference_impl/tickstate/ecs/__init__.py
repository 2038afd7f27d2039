"""Entities, components, resources and systems."""

from tickstate.ecs.errors import ComponentAlreadyPresentError, DeadEntityError, ScheduleError
from tickstate.ecs.runtime import Runtime
from tickstate.ecs.world import Entity, World

__all__ = ["ComponentAlreadyPresentError", "DeadEntityError", "Entity", "Runtime", "ScheduleError", "World"]
