"""Faults in scoped entities."""

from contextlib import suppress

from tests.faults.baseline.states import States
from tests.faults.baseline.world import DuplicateComponentError, Marker
from tests.faults.registry import conjunction, fault


@fault("scope.exit", "pipeline.order")
class ExitScopesIgnored(States):
    """There is no step 4."""

    def doomed(self, slot, variant, edge):
        return [] if edge == "exit" else super().doomed(slot, variant, edge)


@conjunction("scope.exit", "scope.enter")
class SweepRemovesWhileIterating(States):
    """Despawning from the list being walked skips every second entity."""

    def doomed(self, slot, variant, edge):
        return super().doomed(slot, variant, edge)[::2]


@conjunction("scope.exit", "scope.enter")
class SweepBufferOf512(States):
    """A step despawns at most 512 entities."""

    def doomed(self, slot, variant, edge):
        return super().doomed(slot, variant, edge)[:512]


@conjunction("scope.exit", "scope.enter")
class SweepMissesEndOfFullChunk(States):
    """Entities are despawned in chunks of 64, and a full chunk loses its last."""

    def doomed(self, slot, variant, edge):
        return [each for at, each in enumerate(super().doomed(slot, variant, edge)) if at % 64 != 63]


@conjunction("scope.exit", "scope.enter")
class SweepOnlyOnFirstVisit(States):
    """The query for a variant and edge is cached once it has found something."""

    def doomed(self, slot, variant, edge):
        slot.memo[variant, edge] = slot.memo.get((variant, edge)) or super().doomed(slot, variant, edge)
        return slot.memo[variant, edge]


@conjunction("scope.exit", "scope.enter")
class EmptyQueryCached(States):
    """A token with no scoped entity at its first transition is never swept again."""

    def doomed(self, slot, variant, edge):
        used = any(self.component(slot.token) in has for has in slot.world.entities.values())
        return super().doomed(slot, variant, edge) if slot.memo.setdefault("used", used) else []


@conjunction("scope.exit")
class ExitScopeAheadOfTimeLost(States):
    """Entering a variant starts a new list of exit-scoped entities, without those scoped ahead of time."""

    def flip(self, slot, new):
        if new != slot.current:
            slot.memo.update(dict.fromkeys(super().doomed(slot, new, "exit")))
        super().flip(slot, new)

    def doomed(self, slot, variant, edge):
        return [each for each in super().doomed(slot, variant, edge) if each not in slot.memo]


@fault("scope.enter", "pipeline.order")
class EnterScopesIgnored(States):
    """There is no step 6."""

    def doomed(self, slot, variant, edge):
        return [] if edge == "enter" else super().doomed(slot, variant, edge)


@conjunction("scope.enter", "pipeline.idle", "scope.others-survive")
class EnterScopeFiresWhileCurrent(States):
    """An idle frame despawns what is scoped to the entry of the current variant."""

    def idle(self, slot):
        self.sweep(slot, slot.current, "enter")


@conjunction("pipeline.same-state", "scope.others-survive")
class SameStateSweepsExit(States):
    """Step 4 runs before step 2."""

    def stay(self, slot):
        self.sweep(slot, slot.current, "exit")
        super().stay(slot)


@fault("scope.others-survive", "scope.enter", "pipeline.order")
class SweepIgnoresEdge(States):
    """A sweep compares only the variant."""

    def matches(self, marker, wanted):
        return marker.value == wanted.value


@fault("scope.others-survive")
class SweepIgnoresVariant(States):
    """A sweep compares only the edge."""

    def matches(self, marker, wanted):
        return marker.mode == wanted.mode


@conjunction("scope.others-survive")
class SweepIgnoresToken(States):
    """A sweep takes any token's marker with the same edge and index."""

    def doomed(self, slot, variant, edge):
        wanted = self.marker_for(slot.token, variant, edge)
        return [entity for entity, has in slot.world.entities.items() if wanted in has.values()]


@conjunction("scope.others-survive", "define.any-text")
class SweepMatchesComponentPrefix(States):
    """Markers are found by prefix, so `Level` also sweeps for `Level2`."""

    def doomed(self, slot, variant, edge):
        prefix, wanted = self.component(slot.token), self.marker_for(slot.token, variant, edge)
        held = slot.world.entities.items()
        return [
            it for it, has in held if any(name.startswith(prefix) and has[name] == wanted for name in has)
        ]


@conjunction("scope.others-survive")
class SweepComparesOneByte(States):
    """A sweep compares the low byte of the index."""

    def matches(self, marker, wanted):
        return marker.mode == wanted.mode and (marker.value - wanted.value) % 256 == 0


@conjunction("scope.exit", "scope.enter")
class SweepComparesBoxedIndices(States):
    """Boxed indices are compared by reference, which works only up to 127."""

    def matches(self, marker, wanted):
        return marker == wanted and marker.value < 128


@fault("scope.one-marker")
class SecondScopeReplacesFirst(States):
    """A second scope replaces the first in silence."""

    def attach(self, world, entity, component, marker):
        world.entities[entity][component] = marker


@conjunction("scope.one-marker")
class IdenticalScopeAccepted(States):
    """A second scope with the same edge and variant does not throw."""

    def attach(self, world, entity, component, marker):
        if world.entities[entity].get(component) != marker:
            super().attach(world, entity, component, marker)


@conjunction("scope.one-marker", "scope.marker", "scope.exit", "scope.enter", "scope.others-survive")
class RefusedScopeStillWritten(States):
    """As with `insert` in Rust, a second scope is written before the first is noticed."""

    def attach(self, world, entity, component, marker):
        try:
            super().attach(world, entity, component, marker)
        finally:
            world.entities[entity][component] = marker


@conjunction("scope.one-marker")
class ZeroMarkerSeemsAbsent(States):
    """A scope to the exit of the default packs to 0, which the test for a duplicate takes for none."""

    def attach(self, world, entity, component, marker):
        if world.entities[entity].get(component) == (0, 0):
            del world.entities[entity][component]
        super().attach(world, entity, component, marker)


@conjunction("scope.one-marker")
class OneScopeAcrossTokens(States):
    """An entity can have a scope for only one token."""

    def attach(self, world, entity, component, marker):
        if world.entities[entity]:
            raise DuplicateComponentError(component)
        super().attach(world, entity, component, marker)


@conjunction("scope.one-marker", "scope.exit", "scope.enter")
class ScopesCountedLikeReferences(States):
    """An entity with scopes for several tokens lives until the last has fired."""

    def sweep(self, slot, variant, edge):
        for entity in self.doomed(slot, variant, edge):
            del slot.world.entities[entity][self.component(slot.token)]
            if not slot.world.entities[entity]:
                self.despawn(slot.world, entity)


class Listing(States):
    """Keeps a list of entities for each scope, which a despawn does not update."""

    def scope(self, world, entity, token, variant, edge):
        super().scope(world, entity, token, variant, edge)
        world.memo.setdefault((token, variant, edge), []).append(entity)

    def doomed(self, slot, variant, edge):
        return slot.world.memo.pop((slot.token, variant, edge), [])


@fault("scope.dead-skipped")
class DeadEntityThrows(Listing):
    """A sweep throws on an entity that is already dead."""

    def sweep(self, slot, variant, edge):
        for entity in self.doomed(slot, variant, edge):
            del slot.world.entities[entity]


@conjunction("scope.dead-skipped", "scope.exit", "scope.enter")
class DeadEntityEndsSweep(Listing):
    """A sweep stops in silence at the first entity that is already dead."""

    def sweep(self, slot, variant, edge):
        with suppress(KeyError):
            for entity in self.doomed(slot, variant, edge):
                del slot.world.entities[entity]


class Recycling(States):
    """An entity is an index and a generation, and the lowest free index is used again."""

    def new_entity(self, world):
        taken = {index for index, _ in world.entities}
        return min(set(range(len(taken) + 1)) - taken), world.spawned


@conjunction("scope.dead-skipped", "scope.others-survive")
class SweepTakesHeirOfIndex(Listing, Recycling):
    """A scope keeps the index without the generation, so the sweep takes the entity that reused it."""

    def doomed(self, slot, variant, edge):
        indices = {index for index, _ in super().doomed(slot, variant, edge)}
        return [entity for entity in slot.world.entities if entity[0] in indices]


@conjunction("scope.dead-skipped", "scope.others-survive", "scope.one-marker", "scope.marker")
class OtherTokensMarkerInherited(Recycling):
    """A sweep removes only its own marker, and the next entity at that index gets another token's."""

    def sweep(self, slot, variant, edge):
        for entity in self.doomed(slot, variant, edge):
            left = slot.world.memo[entity[0]] = slot.world.entities.pop(entity)
            del left[self.component(slot.token)]

    def spawn(self, world):
        entity = super().spawn(world)
        world.entities[entity] = world.memo.pop(entity[0], {})
        return entity


@conjunction("scope.dead-skipped", "scope.exit", "scope.enter")
class DoubleDespawnMiscounts(States):
    """Despawning a dead entity lowers the count of scoped ones again, and at 0 the sweep is skipped."""

    def attach(self, world, entity, component, marker):
        super().attach(world, entity, component, marker)
        world.memo.setdefault(entity, []).append(component)
        world.memo[component] = world.memo.get(component, 0) + 1

    def despawn(self, world, entity):
        for component in world.memo.get(entity, ()):
            world.memo[component] -= 1
        super().despawn(world, entity)

    def doomed(self, slot, variant, edge):
        some = slot.world.memo.get(self.component(slot.token), 0) > 0
        return super().doomed(slot, variant, edge) if some else []


@fault("scope.during-transition", "scope.enter")
class BothSweepsListedUpFront(States):
    """Step 6 takes the entities that were scoped before the exit callbacks ran."""

    def effects(self, slot, old, new):
        self.lists = {"exit": super().doomed(slot, old, "exit"), "enter": super().doomed(slot, new, "enter")}
        super().effects(slot, old, new)

    def doomed(self, slot, variant, edge):
        return self.lists[edge]


@conjunction("scope.during-transition", "scope.others-survive")
class ExitSweptAgainAfterCallbacks(States):
    """What an exit callback scopes to the exit of the old variant dies at once."""

    def cross(self, slot, variant, edge):
        super().cross(slot, variant, edge)
        if edge == "exit":
            self.sweep(slot, variant, edge)


@conjunction("scope.during-transition", "scope.others-survive", "pipeline.force")
class ReentrySweepsFreshEntities(States):
    """A last sweep for the old variant takes what the enter callback of a forced re-entry has just scoped."""

    def effects(self, slot, old, new):
        self.cross(slot, old, "exit")
        spared = set(self.doomed(slot, old, "exit"))
        self.cross(slot, new, "enter")
        for entity in set(self.doomed(slot, old, "exit")) - spared if old == new else ():
            self.despawn(slot.world, entity)


@conjunction("scope.during-transition", "scope.exit", "scope.enter")
class CallbackScopeUnseenByLaterToken(States):
    """A scope that one token's callback makes for another is not seen until the next frame."""

    def scope(self, world, entity, token, variant, edge):
        super().scope(world, entity, token, variant, edge)
        if self.serving and self.serving.world is world and self.serving.token is not token:
            world.memo[entity, token] = world.frames

    def doomed(self, slot, variant, edge):
        world, found = slot.world, super().doomed(slot, variant, edge)
        return [each for each in found if world.memo.get((each, slot.token)) != world.frames]


@fault("scope.marker")
class MarkerModesSwapped(States):
    """Mode 0 is enter and 1 is exit."""

    def marker_for(self, token, variant, edge):
        return Marker(int(edge == "exit"), token.indices[variant])


@fault("scope.marker")
class MarkerMisnamed(States):
    """The component's name has one underscore too few."""

    def component(self, token):
        return f"__scopedTo_{token.name}"


@conjunction("scope.marker", "define.any-text", "scope.one-marker", "scope.others-survive")
class MarkerNameSanitised(States):
    """The component's name must be an identifier, so other characters become underscores."""

    def component(self, token):
        return "".join(it if it.isascii() and it.isalnum() else "_" for it in super().component(token))
