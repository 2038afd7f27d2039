"""Faults in the place of the transitions among the systems."""

from tests.faults.baseline.states import States
from tests.faults.baseline.world import INPUT, TRANSFORMS, TRANSITIONS
from tests.faults.registry import conjunction, fault


@fault("schedule.anchors")
class NotAfterInput(States):
    """The transitions are not ordered after the input scan."""

    def add_transitions(self, world):
        self.system(world, TRANSITIONS, self.transitions, [TRANSFORMS], [])


@fault("schedule.anchors")
class NotBeforeTransforms(States):
    """The transitions are not ordered before the transforms, and run as late as they can."""

    def add_transitions(self, world):
        self.system(world, TRANSITIONS, self.transitions, [], [INPUT])

    def pick(self, ready):
        return min(ready, key=lambda name: name == TRANSITIONS)


@conjunction("schedule.anchors")
class AnchorsResolvedAtInstall(States):
    """Only anchors that exist at the install count."""

    def add_transitions(self, world):
        before, after = ([name] if name in world.systems else [] for name in (TRANSFORMS, INPUT))
        self.system(world, TRANSITIONS, self.transitions, before, after)


@conjunction("schedule.anchors")
class AnchorsOnlyAsPair(States):
    """The anchors count only where both exist."""

    def schedule(self, world):
        if world.installed:
            both = INPUT in world.systems and TRANSFORMS in world.systems
            self.system(world, TRANSITIONS, self.transitions, [TRANSFORMS] * both, [INPUT] * both)
        return super().schedule(world)


@conjunction("schedule.anchors", "schedule.name")
class ScheduleSortedOnce(States):
    """The order is fixed in the first frame, and systems added later run last."""

    def schedule(self, world):
        first = world.memo.setdefault("order", super().schedule(world))
        return [name for name in dict.fromkeys([*first, *world.systems]) if name in world.systems]


@conjunction("schedule.anchors", "schedule.name")
class InstallDoesNotResort(ScheduleSortedOnce):
    """Only a new system of the user's sorts the schedule again, so an install between frames runs last."""

    def system(self, world, name, run, before, after):
        if name != TRANSITIONS:
            world.memo.clear()
        super().system(world, name, run, before, after)


@fault("schedule.name")
class TransitionsMisnamed(States):
    """The system has another name, so constraints on `transitionStates` do nothing."""

    def system(self, world, name, run, before, after):
        before, after = ([each for each in names if each != TRANSITIONS] for names in (before, after))
        super().system(world, name, run, before, after)


@conjunction("schedule.name")
class ConstraintsOnAbsentTransitionsDropped(States):
    """A constraint on `transitionStates` is dropped where the plugin is not yet installed."""

    def system(self, world, name, run, before, after):
        if not world.installed:
            before, after = ([each for each in names if each != TRANSITIONS] for names in (before, after))
        super().system(world, name, run, before, after)


@conjunction("schedule.anchors", "schedule.name")
class RequestWaitsForFrameStart(States):
    """A request from a system is stamped with its frame, and served only in a later one."""

    def store(self, slot, request):
        slot.memo["held"] = not self.serving and slot.world.memo.get("running")
        super().store(slot, request)

    def run_system(self, world, name):
        world.memo["running"] = world.frames
        try:
            super().run_system(world, name)
        finally:
            del world.memo["running"]

    def serve(self, slot):
        if slot.memo.get("held") != slot.world.frames:
            super().serve(slot)
