"""Faults of world states: scoped entities."""

from tests.faults.baseline.states import States
from tests.faults.baseline.world import DuplicateComponentError
from tests.faults.registry import conjunction


@conjunction("pipeline.order")
class DespawnOverflowWaitsForCallbacks(States):
    """A step despawns 128 entities at once, and the rest only after that edge's callbacks."""

    def cross(self, slot, variant, edge):
        doomed = self.doomed(slot, variant, edge)
        for entity in doomed[:128]:
            self.despawn(slot.world, entity)
        try:
            self.call(slot, variant, edge)
        finally:
            for entity in doomed[128:]:
                self.despawn(slot.world, entity)


@conjunction("scope.exit", "scope.enter")
class FullLastChunkIsSkipped(States):
    """Despawns go in chunks of 64 and the last one's size is a remainder, so a full last chunk survives."""

    def doomed(self, slot, variant, edge):
        entities = super().doomed(slot, variant, edge)
        return entities if len(entities) % 64 else entities[:-64]


@conjunction("pipeline.token-order", "pipeline.flip")
class BusyTransitionPutsOffTheLaterTokens(States):
    """To spread the load, a pass ends after a transition that has despawned more than 100 entities."""

    despawned = 0

    def doomed(self, slot, variant, edge):
        found = super().doomed(slot, variant, edge)
        self.despawned += len(found)
        return found

    def transitions(self, world):
        for slot in self.in_order(world):
            self.despawned = 0
            self.serve(slot)
            if self.despawned > 100:
                return


@conjunction("scope.exit", "scope.enter")
class SweptEdgeIsCleanUntilTheNextSpawn(States):
    """An edge is not swept again until the world spawns, so it misses an older entity scoped since."""

    def sweep(self, slot, variant, edge):
        if slot.memo.get((variant, edge)) != slot.world.spawned:
            slot.memo[variant, edge] = slot.world.spawned
            super().sweep(slot, variant, edge)


@conjunction("scope.one-marker")
class RefusedScopeUndoesTheNewestMarker(States):
    """A refused scope is rolled back by taking off the entity's newest marker, if that is another token's."""

    def attach(self, world, entity, component, marker):
        try:
            super().attach(world, entity, component, marker)
        except DuplicateComponentError:
            held = world.entities[entity]
            if next(reversed(held)) != component:
                held.popitem()
            raise


@conjunction("scope.one-marker", "scope.exit", "scope.enter")
class CachedQueryMissesANewArchetype(States):
    """A token's query lists archetypes anew only after its own scopes, so another token's hides an entity."""

    def scope(self, world, entity, token, variant, edge):
        super().scope(world, entity, token, variant, edge)
        world.memo.pop(token, None)

    def doomed(self, slot, variant, edge):
        world = slot.world
        known = world.memo.setdefault(slot.token, {frozenset(held) for held in world.entities.values()})
        return [it for it in super().doomed(slot, variant, edge) if frozenset(world.entities[it]) in known]


@conjunction("scope.dead-skipped", "scope.exit", "scope.enter")
class SweepEndsAtAnEmptyChunk(States):
    """An edge's entities lie in chunks of 16, and a chunk in which all have died is taken for the end."""

    def scope(self, world, entity, token, variant, edge):
        super().scope(world, entity, token, variant, edge)
        world.memo.setdefault((token, variant, edge), []).append(entity)

    def doomed(self, slot, variant, edge):
        listed, found = slot.world.memo.pop((slot.token, variant, edge), []), []
        for start in range(0, len(listed), 16):
            living = [each for each in listed[start : start + 16] if self.alive(slot.world, each)]
            if not living:
                break
            found += living
        return found


@conjunction("scope.exit", "scope.enter")
class ScopeFromOtherWorldWaitsForFrameEnd(States):
    """A scope that another world's callback makes is buffered until the end of its own world's next frame."""

    def scope(self, world, entity, token, variant, edge):
        super().scope(world, entity, token, variant, edge)
        if self.serving and self.serving.world is not world:
            world.memo[entity, token] = "buffered"

    def doomed(self, slot, variant, edge):
        found = super().doomed(slot, variant, edge)
        return [entity for entity in found if (entity, slot.token) not in slot.world.memo]

    def frame(self, world):
        try:
            super().frame(world)
        finally:
            world.memo.clear()


@conjunction("scope.others-survive")
class ScopeKeyUsesFirstTokensWidth(States):
    """Edge and variant are packed with the first token's variant count, so a longer token's keys collide."""

    def matches(self, marker, wanted):
        width = len(next(iter(self.tokens.values())).variants)
        return marker.mode * width + marker.value == wanted.mode * width + wanted.value


@conjunction("plugin.late-token", "scope.exit", "scope.enter")
class OlderEntityHasNoRoomForLateToken(States):
    """An entity's typed array is sized at its spawn, and ignores a write for a later token."""

    def spawn(self, world):
        entity = super().spawn(world)
        world.memo[entity] = len(self.tokens)
        return entity

    def scope(self, world, entity, token, variant, edge):
        if token.number < world.memo[entity]:
            super().scope(world, entity, token, variant, edge)
