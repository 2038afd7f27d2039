"""Faults that need other systems around the transitions."""

from tests.faults.baseline.states import States
from tests.faults.baseline.world import TRANSFORMS, TRANSITIONS
from tests.faults.registry import conjunction


class KnowsItsSystem(States):
    in_system = False

    def run_system(self, world, name):
        self.in_system = name != TRANSITIONS
        try:
            super().run_system(world, name)
        finally:
            self.in_system = False


@conjunction("scope.exit", "scope.enter", "scope.during-transition")
class SystemScopeUnseenUntilNextFrame(KnowsItsSystem):
    """A system's scopes are buffered until the frame ends, so that frame's transitions miss them."""

    def scope(self, world, entity, token, variant, edge):
        super().scope(world, entity, token, variant, edge)
        if self.in_system:
            self.memo[world, entity, token] = world.frames

    def doomed(self, slot, variant, edge):
        world, listed = slot.world, super().doomed(slot, variant, edge)
        return [entity for entity in listed if self.memo.get((world, entity, slot.token)) != world.frames]


@conjunction("pipeline.flip", "schedule.anchors")
class SystemsReadPreviousOfFrameStart(KnowsItsSystem):
    """Systems read the previous variant from a copy that is made as the frame begins."""

    def frame(self, world):
        self.memo = {slot: slot.previous for slot in world.slots.values()}
        super().frame(world)

    def previous(self, world, token):
        fresh = super().previous(world, token)
        return self.memo.get(self.slot(world, token), fresh) if self.in_system else fresh


@conjunction("schedule.anchors", "pipeline.clear", "request.deferred")
class FrameEndClearsLateSystemsRequest(KnowsItsSystem):
    """A token that has just moved is cleared as the frame ends, and a later system's request with it."""

    def clear(self, slot, served):
        super().clear(slot, served)
        if slot.request is None:
            self.memo[slot] = slot.world.frames

    def store(self, slot, request):
        super().store(slot, request)
        if self.in_system and self.memo.get(slot) == slot.world.frames:
            slot.request = None


@conjunction("request.last-wins", "schedule.anchors")
class InboxMergedOverSystemsRequest(KnowsItsSystem):
    """Requests from between frames are merged as the transitions begin, over those of earlier systems."""

    def store(self, slot, request):
        if not (self.serving or self.in_system):
            slot.memo["inbox"] = request
        super().store(slot, request)

    def transitions(self, world):
        for slot in world.slots.values():
            slot.request = slot.memo.pop("inbox", slot.request)
        super().transitions(world)


@conjunction("schedule.name")
class TransitionsOnlyAsFirstConstraint(States):
    """The name `transitionStates` is recognised only at the head of a list of constraints."""

    def system(self, world, name, run, before, after):
        before, after = (it[:1] + [each for each in it[1:] if each != TRANSITIONS] for it in (before, after))
        super().system(world, name, run, before, after)


@conjunction("schedule.anchors")
class AnchorsOwnConstraintsReplaceEdge(States):
    """The edge is kept in the `after` of the transforms, so a list of their own replaces it."""

    def precedes(self, world, first, second):
        if (first, second) == (TRANSITIONS, TRANSFORMS) and world.systems[second].after:
            return first in world.systems[second].after
        return super().precedes(world, first, second)


@conjunction("schedule.name", "request.worlds-apart")
class OrderCachedBySystemNames(States):
    """The sorted order is cached by the systems' names, which another world has with other constraints."""

    def schedule(self, world):
        return self.memo.setdefault(frozenset(world.systems), super().schedule(world))


@conjunction("schedule.anchors", "schedule.name")
class FrameResumesAtFailedSystem(States):
    """The frame after an error starts at the transitions, without the systems that come before them."""

    def frame(self, world):
        world.frames += 1
        order = self.schedule(world)
        failed = world.memo.get("at")
        for name in order[order.index(failed) if failed in order else 0 :]:
            world.memo["at"] = name
            self.run_system(world, name)
        world.memo.pop("at", None)
