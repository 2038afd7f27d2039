"""Faults of world states: the schedule and the plugin."""

from itertools import takewhile

from tests.faults.baseline.states import States
from tests.faults.baseline.world import INPUT, TRANSFORMS, TRANSITIONS
from tests.faults.registry import conjunction


@conjunction("schedule.name")
class AbsentSystemEndsConstraintList(States):
    """Reading `before` or `after` stops at the first absent system, so the names after it are ignored."""

    def precedes(self, world, first, second):
        systems = world.systems
        before = takewhile(systems.__contains__, systems[first].before)
        after = takewhile(systems.__contains__, systems[second].after)
        return second in before or first in after


@conjunction("plugin.footprint")
class ErrorLeavesScratchResource(States):
    """A transition keeps a resource until step 8, and disposal misses the one that an error leaves."""

    def transit(self, slot, request):
        slot.world.memo["scratch"] = True
        super().transit(slot, request)
        slot.world.memo["scratch"] = False

    def footprint(self, world):
        systems, components, resources = super().footprint(world)
        return systems, components, resources + world.memo.get("scratch", False)


@conjunction("plugin.footprint")
class DisposalTakesSystemsOrderedAfterTheTransitions(States):
    """Disposal also removes the systems that were added since the install to run after the transitions."""

    def system(self, world, name, run, before, after):
        super().system(world, name, run, before, after)
        if world.installed and TRANSITIONS in after:
            world.memo.setdefault("dependants", []).append(name)

    def dispose(self, world):
        for name in world.memo.pop("dependants", ()):
            world.systems.pop(name, None)
        super().dispose(world)


@conjunction("request.worlds-apart", "scope.exit", "scope.enter")
class DisposalDropsSharedQueryOfLateToken(States):
    """Worlds share a late token's query for scopes, and a disposal drops it until the next scope is made."""

    def announce(self, token):
        super().announce(token)
        self.memo[token] = [world.slots[token] for world in self.worlds]

    def dispose(self, world):
        for token, slot in world.slots.items():
            if slot in self.memo[token]:
                for sharer in self.memo[token]:
                    sharer.memo["dropped"] = True
        super().dispose(world)

    def scope(self, world, entity, token, variant, edge):
        super().scope(world, entity, token, variant, edge)
        for sharer in self.memo[token]:
            sharer.memo["dropped"] = False

    def doomed(self, slot, variant, edge):
        return [] if slot.memo.get("dropped") else super().doomed(slot, variant, edge)


@conjunction("schedule.name", "schedule.anchors")
class ConstraintFromBothSidesCountsDownTwice(States):
    """An order that both systems declare is counted once and met twice, so the later one may run early."""

    def schedule(self, world):
        systems, order = world.systems, []
        unmet = {name: sum(self.precedes(world, other, name) for other in systems) for name in systems}
        while unmet:
            done = self.pick([name for name, count in unmet.items() if count <= 0])
            order.append(done)
            del unmet[done]
            for name in unmet:
                unmet[name] -= (name in systems[done].before) + (done in systems[name].after)
        return order


@conjunction("schedule.name", "request.deferred")
class RunConditionCheckedRightAfterInput(States):
    """Whether any request waits is settled just after input, so one from a system after that is missed."""

    def frame(self, world):
        world.memo["wanted"] = True
        super().frame(world)

    def run_system(self, world, name):
        if name != TRANSITIONS or world.memo["wanted"]:
            super().run_system(world, name)
        if name == INPUT:
            world.memo["wanted"] = any(slot.request for slot in world.slots.values())


@conjunction("schedule.name")
class LateSystemSplicedBehindPredecessor(States):
    """A system added between frames is put behind its predecessors with no new sort, ignoring `before`."""

    def system(self, world, name, run, before, after):
        order = self.schedule(world) if world.frames and before and name != TRANSITIONS else []
        places = [order.index(each) for each in after if each in order]
        super().system(world, name, run, before, after)
        world.memo.pop("order", None)
        if places:
            order.insert(max(places) + 1, name)
            world.memo["order"] = order

    def schedule(self, world):
        if "order" in world.memo:
            return [name for name in world.memo["order"] if name in world.systems]
        return super().schedule(world)


@conjunction("schedule.anchors")
class AnchorSearchStopsAtFirstFound(States):
    """The anchors are looked for in each frame until one is there, so one added after that is ignored."""

    def frame(self, world):
        if world.installed and not world.memo.get("anchored"):
            before = [TRANSFORMS] if TRANSFORMS in world.systems else []
            after = [INPUT] if INPUT in world.systems else []
            self.system(world, TRANSITIONS, self.transitions, before, after)
            world.memo["anchored"] = bool(before or after)
        super().frame(world)
