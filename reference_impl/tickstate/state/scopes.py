"""Entities that die with a transition."""

from typing import Any, NamedTuple

from tickstate.state.errors import NotRegisteredError
from tickstate.state.host import Host
from tickstate.state.requests import states_for
from tickstate.state.tokens import Edge, StateToken, V

MODES: dict[Edge, int] = {"exit": 0, "enter": 1}


class ScopedTo(NamedTuple):
    mode: int
    """0 for the exit of the variant, 1 for its entry."""
    value: int
    """The variant's index."""


def scope_component(token: StateToken[Any]) -> str:
    return f"__scopedTo__{token.name}"


def despawn_on_exit(world: Host, entity: object, token: StateToken[V], variant: V) -> None:
    """An entity takes one scope for each token. A second raises `ComponentAlreadyPresentError`."""
    _scope(world, entity, token, "exit", variant)


def despawn_on_enter(world: Host, entity: object, token: StateToken[V], variant: V) -> None:
    """An entity takes one scope for each token. A second raises `ComponentAlreadyPresentError`."""
    _scope(world, entity, token, "enter", variant)


def _scope(world: Host, entity: object, token: StateToken[V], edge: Edge, variant: V) -> None:
    if states_for(world, token) is None:
        raise NotRegisteredError(token.name)
    world.add_component(entity, scope_component(token), ScopedTo(MODES[edge], token.index_of(variant)))


def despawn_scoped(world: Host, token: StateToken[V], edge: Edge, variant: V) -> None:
    due = (MODES[edge], token.index_of(variant))
    for entity, scope in world.query(scope_component(token)):
        if scope == due:
            world.despawn(entity)
