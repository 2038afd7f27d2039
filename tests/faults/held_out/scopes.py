"""Faults in scoped entities."""

import re
from collections import Counter

from tests.faults.baseline.states import States
from tests.faults.baseline.world import DuplicateComponentError
from tests.faults.registry import conjunction


@conjunction("scope.dead-skipped", "scope.others-survive")
class ScopeIndexKeepsOneByteOfGeneration(States):
    """The index of scopes keeps 8 bits of a generation, so the 256th reuse of a dead id inherits a scope."""

    def new_entity(self, world):
        if free := world.memo.get("free"):
            index, generation = free.pop()
            return index, generation + 1
        return world.spawned, 0

    def despawn(self, world, entity):
        if self.alive(world, entity):
            world.memo.setdefault("free", []).append(entity)
        super().despawn(world, entity)

    def packed(self, entity):
        return entity[0] << 8 | entity[1] % 256

    def scope(self, world, entity, token, variant, edge):
        super().scope(world, entity, token, variant, edge)
        world.memo.setdefault((token, variant, edge), set()).add(self.packed(entity))

    def doomed(self, slot, variant, edge):
        indexed = slot.world.memo.pop((slot.token, variant, edge), ())
        return [entity for entity in slot.world.entities if self.packed(entity) in indexed]


@conjunction("scope.exit", "scope.enter", "scope.dead-skipped")
class SecondDespawnLowersScopeCount(States):
    """A step is skipped at a count of no scopes, and despawning a dead entity lowers that count again."""

    def counts(self, world):
        return world.memo.setdefault("counts", Counter())

    def attach(self, world, entity, component, marker):
        super().attach(world, entity, component, marker)
        world.memo.setdefault(entity, []).append(component)
        self.counts(world)[component] += 1

    def despawn(self, world, entity):
        self.counts(world).subtract(world.memo.get(entity, ()))
        super().despawn(world, entity)

    def sweep(self, slot, variant, edge):
        if self.counts(slot.world)[self.component(slot.token)] > 0:
            super().sweep(slot, variant, edge)


@conjunction("scope.one-marker")
class SecondScopeCheckedAgainstNewestOnly(States):
    """Only an entity's newest marker is checked, so after another token's scope the first is replaced."""

    def attach(self, world, entity, component, marker):
        markers = world.entities[entity]
        if next(reversed(markers), None) == component:
            raise DuplicateComponentError(component)
        markers.pop(component, None)
        markers[component] = marker


@conjunction("scope.during-transition", "pipeline.force")
class RestartQueriesBothEdgesAtOnce(States):
    """A restart collects both edges' entities in one query, and misses what an exit callback scopes."""

    def effects(self, slot, old, new):
        if old != new:
            super().effects(slot, old, new)
            return
        entering = self.doomed(slot, new, "enter")
        self.cross(slot, old, "exit")
        for entity in entering:
            self.despawn(slot.world, entity)
        self.call(slot, new, "enter")


@conjunction("scope.one-marker", "scope.exit", "scope.enter")
class QueryMissesLaterMarkerCombinations(States):
    """A token's query caches its archetypes on first use, and misses later combinations of markers."""

    def doomed(self, slot, variant, edge):
        entities = slot.world.entities
        if "archetypes" not in slot.memo:
            alone = frozenset([self.component(slot.token)])
            slot.memo["archetypes"] = {alone, *map(frozenset, entities.values())}
        found = super().doomed(slot, variant, edge)
        return [entity for entity in found if frozenset(entities[entity]) in slot.memo["archetypes"]]


@conjunction("scope.during-transition")
class ScopesForOtherTokensIndexedAfterPass(States):
    """What a callback scopes for another token is indexed after the pass, too late for that token's turn."""

    def scope(self, world, entity, token, variant, edge):
        super().scope(world, entity, token, variant, edge)
        if self.serving and self.serving.world is world and self.serving.token is not token:
            world.memo["unindexed"].add((entity, token))

    def transitions(self, world):
        world.memo["unindexed"] = set()
        super().transitions(world)

    def doomed(self, slot, variant, edge):
        unindexed = slot.world.memo["unindexed"]
        return [each for each in super().doomed(slot, variant, edge) if (each, slot.token) not in unindexed]


@conjunction("scope.exit", "scope.enter", "scope.marker")
class ErrorDiscardsCallbacksScopes(States):
    """A callback's scopes go into a command buffer that its error discards, so those entities stay."""

    def attach(self, world, entity, component, marker):
        super().attach(world, entity, component, marker)
        if self.serving:
            self.memo["buffer"].append((world.entities[entity], component))

    def invoke(self, slot, entry):
        self.memo["buffer"] = []
        try:
            super().invoke(slot, entry)
        except Exception:
            for markers, component in self.memo["buffer"]:
                del markers[component]
            raise


@conjunction("scope.others-survive", "scope.one-marker", "define.any-text")
class MarkerNamesMadeIntoIdentifiers(States):
    """Punctuation in a marker's name becomes `_`, so the tokens "a b" and "a-b" share their scopes."""

    def identifier(self, name):
        return re.sub(r"\W", "_", name)

    def component(self, token):
        return self.identifier(super().component(token))

    def marker(self, world, entity, component):
        return super().marker(world, entity, self.identifier(component))
