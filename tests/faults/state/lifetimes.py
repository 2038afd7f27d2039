"""Faults that show as several worlds and apps come and go."""

from tests.faults.baseline.states import States
from tests.faults.baseline.world import TRANSITIONS
from tests.faults.registry import conjunction


@conjunction("plugin.app")
class SecondAppUsesFirstAppsTokens(States):
    """The first app lists the tokens for all, so a second lacks those that were defined between them."""

    def app(self, world):
        listed = self.memo.setdefault("tokens", set(self.tokens.values()))
        world, disposer = super().app(world)
        world.slots = {token: slot for token, slot in world.slots.items() if token in listed}
        return world, disposer


@conjunction("plugin.late-token", "request.worlds-apart", "plugin.app")
class LastDisposalEndsAnnouncements(States):
    """The last world's disposal unhooks the listener for new tokens, and a new world does not hook it."""

    unhooked = False

    def dispose(self, world):
        super().dispose(world)
        self.unhooked = self.unhooked or not self.worlds

    def announce(self, token):
        if not self.unhooked:
            super().announce(token)


@conjunction("request.initial", "request.worlds-apart", "plugin.dispose")
class PooledSlotKeepsRequest(States):
    """A disposed world's records are pooled, and the next world to take one finds its request."""

    def dispose(self, world):
        self.memo.update({token: slot.request for token, slot in world.slots.items()})
        super().dispose(world)

    def adopt(self, world, token):
        super().adopt(world, token)
        world.slots[token].request = self.memo.pop(token, None)


@conjunction("request.worlds-apart", "plugin.dispose")
class WorldNumberFromCount(States):
    """A world's number is the count of installed ones, so after a disposal a new one evicts a live one."""

    def install(self, world):
        if not world.installed:
            holder = self.memo.get(len(self.worlds))
            for slot in holder.slots.values() if holder else ():
                slot.current = slot.previous = slot.token.default
                slot.request = None
            self.memo[len(self.worlds)] = world
        return super().install(world)


@conjunction("request.worlds-apart", "plugin.late-token")
class LateTokenRequestCellShared(States):
    """A late token gives every installed world the same cell for its request."""

    def announce(self, token):
        super().announce(token)
        for world in self.worlds:
            self.memo[world.slots[token]] = [each.slots[token] for each in self.worlds]

    def store(self, slot, request):
        for each in self.memo.get(slot, [slot]):
            super().store(each, request)


@conjunction("request.worlds-apart", "scope.exit", "scope.enter")
class DisposalRetiresSharedComponent(States):
    """Disposal retires the markers' type ids, so other worlds lose the scopes that they already have."""

    def dispose(self, world):
        super().dispose(world)
        for other in self.worlds:
            other.memo.update({(it, name): "retired" for it, has in other.entities.items() for name in has})

    def doomed(self, slot, variant, edge):
        component, listed = self.component(slot.token), super().doomed(slot, variant, edge)
        return [entity for entity in listed if (entity, component) not in slot.world.memo]


@conjunction("request.worlds-apart", "scope.exit", "scope.enter")
class CallbackScopeListedInRunningWorld(States):
    """A callback's scope in another world is marked there, but listed in the running one, and never fires."""

    def scope(self, world, entity, token, variant, edge):
        super().scope(world, entity, token, variant, edge)
        if self.serving and self.serving.world is not world:
            world.memo[entity, token] = "unlisted"

    def doomed(self, slot, variant, edge):
        return [it for it in super().doomed(slot, variant, edge) if (it, slot.token) not in slot.world.memo]


@conjunction("callback.unsubscribe", "callback.match", "request.worlds-apart")
class OneWorldRefreshesCallbacksForAll(States):
    """Each world caches a list of callbacks, and the first to refresh its own lowers the shared flag."""

    def enlist(self, entries, entry):
        self.memo[id(entries)] = True
        super().enlist(entries, entry)

    def delist(self, entries, entry):
        self.memo[id(entries)] = True
        super().delist(entries, entry)

    def due(self, entries):
        cache = self.serving.world.memo
        if self.memo.pop(id(entries), False) or id(entries) not in cache:
            cache[id(entries)] = list(entries)
        return cache[id(entries)]


@conjunction("request.worlds-apart", "pipeline.clear")
class OtherWorldsRequestCountsAsChained(States):
    """The token notes a callback's request, so one for the same token in another world skips step 8."""

    def flip(self, slot, new):
        self.memo[slot.token] = False
        super().flip(slot, new)

    def store(self, slot, request):
        self.memo[slot.token] = True
        super().store(slot, request)

    def clear(self, slot, served):
        if not self.memo[slot.token]:
            slot.request = None


@conjunction("plugin.footprint", "request.worlds-apart")
class ComponentsCountedAcrossWorlds(States):
    """The marker components are counted over all worlds, so only the last disposal removes its own."""

    def dispose(self, world):
        components = world.components
        super().dispose(world)
        if self.worlds:
            world.components = components


@conjunction("plugin.footprint")
class DisposalRemovesSystemByPosition(States):
    """The disposer keeps the system's place in the order, which a system added ahead of it has taken."""

    def add_transitions(self, world):
        super().add_transitions(world)
        world.memo["place"] = self.schedule(world).index(TRANSITIONS)

    def dispose(self, world):
        kept, taken = dict(world.systems), self.schedule(world)[world.memo["place"]]
        super().dispose(world)
        world.systems = {name: system for name, system in kept.items() if name != taken}
