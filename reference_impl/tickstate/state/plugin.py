"""The system that runs the eight steps, and its reversible install."""

from collections.abc import Callable

from tickstate.state.callbacks import call_back
from tickstate.state.host import Host
from tickstate.state.requests import STATES, States
from tickstate.state.scopes import despawn_scoped, scope_component
from tickstate.state.tokens import active_registry

TRANSITION_STATES = "transitionStates"
INPUT_SCAN = "input-frame-start-scan"
PROPAGATE_TRANSFORMS = "propagateTransforms"


def transition_states(world: Host) -> None:
    """A callback's error is not caught: what has happened stands, and every request stays pending."""
    states: States = world.get_resource(STATES)
    requests = states.requests
    if not requests:
        return
    for token in states.registry.tokens:
        if token not in requests:  # 1
            continue
        request = requests[token]
        old, new = states.current.get(token, token.default), request.variant
        if new == old and not request.force:  # 2
            del requests[token]
            continue
        states.previous[token], states.current[token] = old, new  # 3
        despawn_scoped(world, token, "exit", old)  # 4
        call_back(world, token, "exit", old)  # 5
        despawn_scoped(world, token, "enter", new)  # 6
        call_back(world, token, "enter", new)  # 7
        if requests[token] is request:  # 8: by identity, since a callback may ask for the same again
            del requests[token]


def register_states_plugin(world: Host) -> Callable[[], None]:
    """Install the plugin, and give its disposer. A second install, and its disposer, do nothing.

    Disposal leaves scoped entities alive, without their scopes.
    """
    if world.get_resource(STATES) is not None:
        return lambda: None
    states = States(active_registry())
    world.add_system(TRANSITION_STATES, transition_states, after=[INPUT_SCAN], before=[PROPAGATE_TRANSFORMS])
    world.insert_resource(STATES, states)

    def dispose() -> None:
        if world.get_resource(STATES) is states:
            world.remove_system(TRANSITION_STATES)
            world.remove_resource(STATES)
            for token in states.registry.tokens:
                world.unregister_component(scope_component(token))

    return dispose
