"""A world's states: reading them, and asking for the next."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tickstate.result import Err, Ok, Result
from tickstate.state.errors import InvalidVariantError, NotRegisteredError
from tickstate.state.host import Host
from tickstate.state.tokens import Registry, StateToken, V

STATES = "States"
"""The name of the resource."""

_DONE = Ok(None)


class Request(NamedTuple):
    variant: Any
    force: bool


@dataclass(slots=True)
class States:
    """A token that has never moved has no entry and is at its default, so a late one needs no setting up."""

    registry: Registry
    current: dict[StateToken[Any], Any] = field(default_factory=dict)
    previous: dict[StateToken[Any], Any] = field(default_factory=dict)
    requests: dict[StateToken[Any], Request] = field(default_factory=dict)


def states_for(world: Host, token: StateToken[Any]) -> States | None:
    states: States | None = world.get_resource(STATES)
    return states if states is not None and states.registry is token.registry else None


def get_state(world: Host, token: StateToken[V]) -> Result[V, NotRegisteredError]:
    states = states_for(world, token)
    return Ok(states.current.get(token, token.default)) if states else Err(NotRegisteredError(token.name))


def get_previous_state(world: Host, token: StateToken[V]) -> Result[V, NotRegisteredError]:
    """The variant before the last transition, or the default where there has been none."""
    states = states_for(world, token)
    return Ok(states.previous.get(token, token.default)) if states else Err(NotRegisteredError(token.name))


def set_next_state(
    world: Host, token: StateToken[V], variant: V
) -> Result[None, NotRegisteredError | InvalidVariantError]:
    """Ask for a transition when a frame next serves the token. This replaces a pending request."""
    return _request(world, token, variant, force=False)


def set_next_state_force(
    world: Host, token: StateToken[V], variant: V
) -> Result[None, NotRegisteredError | InvalidVariantError]:
    """Like `set_next_state`, but the transition also runs if the variant is the current one."""
    return _request(world, token, variant, force=True)


def _request(
    world: Host, token: StateToken[V], variant: V, *, force: bool
) -> Result[None, NotRegisteredError | InvalidVariantError]:
    states = states_for(world, token)
    if states is None:
        return Err(NotRegisteredError(token.name))
    index = token.indices.get(variant)
    if index is None:
        return Err(InvalidVariantError(token.name, variant, token.variants))
    # The token's own object: a plain string can equal a member of a StrEnum.
    states.requests[token] = Request(token.variants[index], force)
    return _DONE


def in_state(token: StateToken[V], variant: V) -> Callable[[Host], bool]:
    """A run condition for a system. It is false in a world without the plugin."""
    token.index_of(variant)
    return lambda world: get_state(world, token).value == variant
