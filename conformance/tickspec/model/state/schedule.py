"""The order in which a world's systems run."""

from tickspec.model.state.data import World

TRANSITIONS = "transitionStates"
INPUT = "input-frame-start-scan"
TRANSFORMS = "propagateTransforms"


def running_order(world: World, *, absent_systems: bool = False) -> list[str] | None:
    """None unless the constraints allow exactly one order, or where they name a system that must be there."""
    if not world.systems:
        return [TRANSITIONS] if world.installed else []
    there = {*world.systems, *([TRANSITIONS] if world.installed else [])}
    waits_for: dict[str, set[str]] = {name: set() for name in there}
    if world.installed:
        waits_for[TRANSITIONS] = there & {INPUT}
        waits_for.get(TRANSFORMS, set()).add(TRANSITIONS)
    for name, system in world.systems.items():
        if not (absent_systems or there.issuperset([*system.before, *system.after])):
            return None
        waits_for[name] |= there.intersection(system.after)
        for later in there.intersection(system.before):
            waits_for[later].add(name)
    order: list[str] = []
    while len(order) < len(waits_for):
        ready = [name for name, others in waits_for.items() if name not in order and others.issubset(order)]
        if len(ready) != 1:
            return None
        order += ready
    return order
