"""Faults of world states: the schedule, late tokens and disposal."""

from itertools import takewhile

from tests.faults.baseline.states import States
from tests.faults.baseline.world import TRANSFORMS, TRANSITIONS
from tests.faults.registry import conjunction


@conjunction("schedule.anchors")
class TransformsOwnAfterListDropsAnchor(States):
    """Transforms added after the install with an `after` list no longer wait for the transitions."""

    def system(self, world, name, run, before, after):
        super().system(world, name, run, before, after)
        if name == TRANSFORMS and after and TRANSITIONS in world.systems:
            world.systems[TRANSITIONS] = world.systems[TRANSITIONS]._replace(before=[])


@conjunction("schedule.name", "request.worlds-apart")
class SortedScheduleIsCachedBySystemNames(States):
    """A world whose systems have the same names as another's gets that world's order."""

    def schedule(self, world):
        names = frozenset(world.systems)
        if names not in self.memo:
            self.memo[names] = super().schedule(world)
        return self.memo[names]


@conjunction("plugin.late-token", "request.worlds-apart")
class LateTokenStopsAtGapInWorldList(States):
    """Disposal leaves a gap in the list of worlds, and a late token reaches none beyond it."""

    def install(self, world):
        seats = self.memo.setdefault("seats", [])
        if not world.installed:
            seat = seats.index(None) if None in seats else len(seats)
            seats[seat : seat + 1] = [world]
        return super().install(world)

    def dispose(self, world):
        seats = self.memo["seats"]
        seats[seats.index(world)] = None
        super().dispose(world)

    def announce(self, token):
        for world in takewhile(bool, self.memo.get("seats", ())):
            self.adopt(world, token)


@conjunction("plugin.footprint")
class DisposalTakesSystemsOrderedAfterIt(States):
    """Disposal also removes the game's systems that are ordered after the transitions."""

    def dispose(self, world):
        super().dispose(world)
        world.systems = {name: it for name, it in world.systems.items() if TRANSITIONS not in it.after}


@conjunction("pipeline.token-order", "plugin.late-token")
class LateTokensTakeTurnsByFirstUse(States):
    """Tokens defined after the install are served in the order of their first read or request."""

    def announce(self, token):
        super().announce(token)
        for world in self.worlds:
            world.slots[token].memo["unused"] = True

    def slot(self, world, token):
        slot = super().slot(world, token)
        if slot and slot.memo.pop("unused", False):
            for other in [each for each in world.slots.values() if each.memo.get("unused")]:
                world.slots[other.token] = world.slots.pop(other.token)
        return slot


@conjunction("pipeline.force", "plugin.late-token")
class GrowingTokenTableDropsForceFlags(States):
    """A late token that doubles a world's table, from 8 rows up, takes the force off pending requests."""

    def announce(self, token):
        if token.number >= 8 and token.number.bit_count() == 1:
            for world in self.worlds:
                for slot in world.slots.values():
                    if slot.request and slot is not self.serving:
                        slot.request = slot.request._replace(force=False)
        super().announce(token)
