"""The order in which a world's systems run."""

from tickspec.model.state.data import World

TRANSITIONS = "transitionStates"
INPUT = "input-frame-start-scan"
TRANSFORMS = "propagateTransforms"


def running_order(world: World) -> list[str] | None:
    """None unless the constraints name only systems that are there, and allow exactly one order."""
    if not world.systems:
        return [TRANSITIONS] if world.installed else []
    waits_for = {name: set(system.after) for name, system in world.systems.items()}
    if world.installed:
        waits_for[TRANSITIONS] = waits_for.keys() & {INPUT}
        waits_for.get(TRANSFORMS, set()).add(TRANSITIONS)
    for name, system in world.systems.items():
        for later in system.before:
            if later not in waits_for:
                return None
            waits_for[later].add(name)
    order: list[str] = []
    while len(order) < len(waits_for):
        ready = [name for name, others in waits_for.items() if name not in order and others.issubset(order)]
        if len(ready) != 1:
            return None
        order += ready
    return order
