"""Faults of world states: scoped entities."""

from collections import Counter

from tests.faults.baseline.states import States
from tests.faults.registry import conjunction


class Bucketed(States):
    """Sound: each world lists the entities scoped to each edge, and a sweep empties one list."""

    def bucket(self, world, token, variant, edge):
        return world.memo.setdefault("buckets", {}).setdefault((token, variant, edge), [])

    def scope(self, world, entity, token, variant, edge):
        super().scope(world, entity, token, variant, edge)
        self.bucket(world, token, variant, edge).append(entity)

    def doomed(self, slot, variant, edge):
        bucket = self.bucket(slot.world, slot.token, variant, edge)
        found = list(bucket)
        bucket.clear()
        return found


@conjunction("scope.dead-skipped", "scope.others-survive")
class ScopeListKeepsEightGenerationBits(Bucketed):
    """A dead entity's scope takes the entity that is the 256th to use its id again."""

    def new_entity(self, world):
        free = world.memo.get("free")
        index, generation = free.pop() if free else (world.spawned, -1)
        return index, generation + 1

    def despawn(self, world, entity):
        if self.alive(world, entity):
            world.memo.setdefault("free", []).append(entity)
        super().despawn(world, entity)

    def doomed(self, slot, variant, edge):
        listed = {(index, age % 256) for index, age in super().doomed(slot, variant, edge)}
        return [(index, age) for index, age in slot.world.entities if (index, age % 256) in listed]


@conjunction("scope.exit", "scope.enter", "scope.dead-skipped")
class SwapRemoveLeavesMovedRowStale(Bucketed):
    """An entity moved to fill a gap in a scope list keeps its old row, so its death unlists another."""

    def scope(self, world, entity, token, variant, edge):
        super().scope(world, entity, token, variant, edge)
        bucket = self.bucket(world, token, variant, edge)
        world.memo.setdefault(("rows", entity), []).append((bucket, len(bucket) - 1))

    def despawn(self, world, entity):
        for bucket, row in world.memo.pop(("rows", entity), ()):
            if row < len(bucket):
                bucket[row] = bucket[-1]
                bucket.pop()
        super().despawn(world, entity)


@conjunction("request.worlds-apart", "scope.exit", "scope.enter")
class DisposalEmptiesScopeListsOfAllWorlds(Bucketed):
    """Disposal in one world empties the scope lists of the others, whose entities then live on."""

    def dispose(self, world):
        for each in self.worlds:
            each.memo.pop("buckets", None)
        super().dispose(world)


@conjunction("scope.exit", "scope.enter", "scope.dead-skipped")
class DespawningTheDeadLowersScopeCount(States):
    """Despawning a dead entity lowers its token's count of scopes again, and a count of 0 skips sweeps."""

    def counts(self, world):
        return world.memo.setdefault("counts", Counter())

    def scope(self, world, entity, token, variant, edge):
        super().scope(world, entity, token, variant, edge)
        self.counts(world)[token] += 1
        world.memo.setdefault(("tokens", entity), []).append(token)

    def despawn(self, world, entity):
        counts = self.counts(world)
        for token in world.memo.get(("tokens", entity), ()):
            counts[token] = max(0, counts[token] - 1)
        super().despawn(world, entity)

    def sweep(self, slot, variant, edge):
        if self.counts(slot.world)[slot.token]:
            super().sweep(slot, variant, edge)


@conjunction("scope.one-marker")
class ScopesOfOneCallbackOverwriteEachOther(States):
    """The duplicate check misses a scope made in the same callback, so the second replaces the first."""

    fresh = None

    def invoke(self, slot, entry):
        self.fresh = set()
        try:
            super().invoke(slot, entry)
        finally:
            self.fresh = None

    def attach(self, world, entity, component, marker):
        if self.fresh and (world, entity, component) in self.fresh:
            del world.entities[entity][component]
        super().attach(world, entity, component, marker)
        if self.fresh is not None:
            self.fresh.add((world, entity, component))


@conjunction("scope.enter", "scope.exit", "scope.during-transition")
class EdgeIsMarkedEmptyAfterItsCallbacks(States):
    """An edge is marked empty after its callbacks, so what they scope to it survives the next crossing."""

    def scope(self, world, entity, token, variant, edge):
        super().scope(world, entity, token, variant, edge)
        world.memo[token, variant, edge] = True

    def cross(self, slot, variant, edge):
        key = slot.token, variant, edge
        if slot.world.memo.get(key):
            self.sweep(slot, variant, edge)
        self.call(slot, variant, edge)
        slot.world.memo[key] = False


@conjunction("scope.others-survive", "throw.request-stays")
class DespawnBufferSurvivesExitError(States):
    """Entities gathered for step 6 stay in a buffer after an exit error, and die in the next transition."""

    def effects(self, slot, old, new):
        buffer = slot.world.memo.setdefault("buffer", [])
        buffer += self.doomed(slot, new, "enter")
        self.cross(slot, old, "exit")
        while buffer:
            self.despawn(slot.world, buffer.pop())
        self.cross(slot, new, "enter")


@conjunction("scope.exit", "scope.enter")
class SweepPagesThroughShrinkingQuery(States):
    """A sweep reads pages of 512 by offset while it despawns, and so skips the second page."""

    def sweep(self, slot, variant, edge):
        offset = 0
        while page := self.doomed(slot, variant, edge)[offset : offset + 512]:
            for entity in page:
                self.despawn(slot.world, entity)
            offset += 512
