"""Faults of the tables, lists and buffers that hold scopes and callbacks."""

from tests.faults.baseline.states import States
from tests.faults.baseline.world import MODES, Marker
from tests.faults.registry import conjunction


@conjunction("scope.dead-skipped", "scope.exit", "scope.enter")
class SwapRemoveForgetsMovedEntity(States):
    """A despawn moves the last scoped entity into the gap, and that one's stale row later evicts another."""

    sweeping = False

    def attach(self, world, entity, component, marker):
        super().attach(world, entity, component, marker)
        rows = world.memo.setdefault(component, [])
        world.memo[entity, component] = len(rows)
        rows.append(entity)

    def despawn(self, world, entity):
        for component in () if self.sweeping else world.entities.get(entity, ()):
            rows, row = world.memo[component], world.memo[entity, component]
            if row < len(rows):
                rows[row] = rows[-1]
                rows.pop()
        super().despawn(world, entity)

    def sweep(self, slot, variant, edge):
        listed, self.sweeping = set(slot.world.memo.get(self.component(slot.token), ())), True
        for entity in self.doomed(slot, variant, edge):
            if entity in listed:
                self.despawn(slot.world, entity)
        self.sweeping = False


@conjunction("scope.one-marker", "scope.marker", "scope.enter", "scope.others-survive")
class ArchetypeMoveDropsMode(States):
    """A scope for a second token moves the entity to another table, and copies only the first's `value`."""

    def attach(self, world, entity, component, marker):
        super().attach(world, entity, component, marker)
        markers = world.entities[entity]
        for other in markers.keys() - {component}:
            markers[other] = markers[other]._replace(mode=0)


@conjunction("scope.one-marker", "scope.marker", "scope.exit", "scope.enter")
class ScopesSpillWithoutInlineOnes(States):
    """An entity has room for four scopes inline, and the fifth moves to the heap without them."""

    def attach(self, world, entity, component, marker):
        super().attach(world, entity, component, marker)
        if len(world.entities[entity]) == 5:
            world.entities[entity] = {component: marker}


@conjunction("scope.enter", "pipeline.force")
class EntryScopeArmedByLeaving(States):
    """A scope to the entry of the current variant waits until it is left, so a forced re-entry spares it."""

    def scope(self, world, entity, token, variant, edge):
        super().scope(world, entity, token, variant, edge)
        slot = self.slot(world, token)
        if slot and edge == "enter" and variant == slot.current and self.serving is not slot:
            slot.memo[entity] = "unarmed"

    def flip(self, slot, new):
        if new != slot.current:
            slot.memo.clear()
        super().flip(slot, new)

    def doomed(self, slot, variant, edge):
        return [entity for entity in super().doomed(slot, variant, edge) if entity not in slot.memo]


@conjunction("scope.exit", "scope.during-transition")
class ExitSweepListedAtRequest(States):
    """Step 4 takes the entities that were scoped when the request was made from outside."""

    def store(self, slot, request):
        slot.memo["listed"] = None if self.serving else super().doomed(slot, slot.current, "exit")
        super().store(slot, request)

    def doomed(self, slot, variant, edge):
        listed = slot.memo.pop("listed", None) if edge == "exit" else None
        return super().doomed(slot, variant, edge) if listed is None else listed


@conjunction("scope.one-marker", "scope.marker", "scope.exit", "scope.enter", "scope.others-survive")
class BufferedScopesNotCompared(States):
    """A callback's scopes are checked only against earlier ones, so of two that it makes the last wins."""

    def invoke(self, slot, entry):
        self.memo.clear()
        super().invoke(slot, entry)

    def attach(self, world, entity, component, marker):
        if self.serving and (world, entity, component) in self.memo:
            del world.entities[entity][component]
        super().attach(world, entity, component, marker)
        self.memo[world, entity, component] = "buffered"


@conjunction("scope.dead-skipped", "scope.others-survive", "scope.during-transition")
class EntryListKeepsIndexFreedByCallback(States):
    """Where an exit callback despawns what step 6 would take, the entity that it spawns next is taken."""

    def effects(self, slot, old, new):
        self.memo = {"listed": self.doomed(slot, new, "enter"), "freed": 0, "heirs": []}
        self.cross(slot, old, "exit")
        heirs, self.memo = self.memo["heirs"], {}
        for entity in heirs:
            self.despawn(slot.world, entity)
        self.cross(slot, new, "enter")

    def is_exiting(self, world):
        return self.memo and self.serving and self.serving.world is world

    def despawn(self, world, entity):
        if self.is_exiting(world) and entity in world.entities and entity in self.memo["listed"]:
            self.memo["freed"] += 1
        super().despawn(world, entity)

    def spawn(self, world):
        entity = super().spawn(world)
        if self.is_exiting(world) and len(self.memo["heirs"]) < self.memo["freed"]:
            self.memo["heirs"].append(entity)
        return entity


@conjunction("scope.exit", "scope.enter", "callback.unsubscribe")
class LastReleaseDropsScopes(States):
    """Callbacks and scoped entities share a record, which the release of its last callback deletes."""

    def subscribe(self, token, variant, edge, callback):
        release = super().subscribe(token, variant, edge, callback)

        def release_and_prune():
            release()
            for world in () if self.registered(token, variant, edge) else self.worlds:
                slot = world.slots[token]
                slot.memo.update(dict.fromkeys(self.doomed(slot, variant, edge)))

        return release_and_prune

    def doomed(self, slot, variant, edge):
        return [entity for entity in super().doomed(slot, variant, edge) if entity not in slot.memo]


@conjunction("scope.marker", "scope.exit", "scope.enter", "scope.others-survive")
class ScopeIndexFromServedToken(States):
    """A callback's scope looks its variant up in the token being served first, whichever token it is for."""

    def scope(self, world, entity, token, variant, edge):
        marker = self.marker_for(token, variant, edge)
        if self.serving:
            marker = marker._replace(value=self.serving.token.indices.get(variant, marker.value))
        self.attach(world, entity, self.component(token), marker)


@conjunction("scope.marker", "scope.exit", "scope.enter", "scope.others-survive")
class ScopeIndexCachedByVariantName(States):
    """The last variant scoped to is cached by name alone, so another token's namesake gets its index."""

    last = (None, 0)

    def scope(self, world, entity, token, variant, edge):
        index = token.indices[variant]
        if self.last[0] != variant:
            self.last = variant, index
        self.attach(world, entity, self.component(token), Marker(MODES[edge], self.last[1]))


@conjunction("callback.unsubscribe")
class ReleaseForLaterTokenWaitsForFrameEnd(States):
    """A callback's releases are applied when all tokens are served, so a later token still calls those."""

    def delist(self, entries, entry):
        if self.serving:
            self.memo.setdefault("released", []).append((entries, entry))
        else:
            super().delist(entries, entry)

    def transitions(self, world):
        try:
            super().transitions(world)
        finally:
            for entries, entry in self.memo.pop("released", ()):
                super().delist(entries, entry)


@conjunction("callback.unsubscribe")
class RemovalsAppliedBeforeAdditions(States):
    """A callback's releases are applied before its additions, so one that it adds and releases stays."""

    def invoke(self, slot, entry):
        self.memo.clear()
        super().invoke(slot, entry)

    def enlist(self, entries, entry):
        self.memo[entry] = "added"
        super().enlist(entries, entry)

    def delist(self, entries, entry):
        if not (self.serving and entry in self.memo):
            super().delist(entries, entry)


@conjunction("callback.match", "callback.unsubscribe")
class StaleTailLosesNextCallback(States):
    """Releasing the last of several callbacks leaves the tail on it, and additions hang from there."""

    def delist(self, entries, entry):
        if entry in entries:
            was_last = entries[-1] is entry
            entries.remove(entry)
            self.memo[id(entries)] = bool(entries) and (was_last or self.memo.get(id(entries)))

    def enlist(self, entries, entry):
        if not self.memo.get(id(entries)):
            super().enlist(entries, entry)


@conjunction("callback.unsubscribe", "callback.match")
class CompactionInvalidatesHandles(States):
    """Releases leave holes, which are closed at four without telling the handles of the moved callbacks."""

    def enlist(self, entries, entry):
        cells = self.memo.setdefault(id(entries), [])
        self.memo[entry] = len(cells)
        cells.append(entry)
        entries.append(entry)

    def delist(self, entries, entry):
        cells, index = self.memo[id(entries)], self.memo.pop(entry, None)
        if index is not None and index < len(cells):
            cells[index] = None
        entries[:] = filter(None, cells)
        if cells.count(None) >= 4:
            cells[:] = entries


@conjunction("callback.unsubscribe", "plugin.late-token")
class LateTokenInvalidatesHandles(States):
    """A late token moves the table of callbacks, and earlier handles go on removing from the old one."""

    def announce(self, token):
        if self.worlds:
            self.callbacks = {key: list(entries) for key, entries in self.callbacks.items()}
        super().announce(token)


@conjunction("pipeline.chained")
class ExitCallbackCannotAskBack(States):
    """An exit callback's unforced request for the variant being left is taken for a same-state one."""

    leaving = None

    def call(self, slot, variant, edge):
        self.leaving = variant if edge == "exit" and variant != slot.current else None
        super().call(slot, variant, edge)

    def store(self, slot, request):
        if self.serving is not slot or request != (self.leaving, False):
            super().store(slot, request)


@conjunction("pipeline.force", "request.deferred", "pipeline.flip")
class ForcedRequestDoesNotWake(States):
    """The transitions go to sleep after 60 idle frames, and only an unforced request wakes them."""

    def store(self, slot, request):
        if not request.force:
            slot.world.memo["idle"] = 0
        super().store(slot, request)

    def transitions(self, world):
        idle = world.memo.get("idle", 0)
        if idle < 60:
            world.memo["idle"] = 0 if any(slot.request for slot in world.slots.values()) else idle + 1
            super().transitions(world)
