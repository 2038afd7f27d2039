"""Faults in the plugin and its place in the frame."""

from tests.faults.baseline.states import States
from tests.faults.baseline.world import INPUT, TRANSITIONS
from tests.faults.registry import conjunction


@conjunction("plugin.late-token", "plugin.dispose", "request.worlds-apart")
class DisposalRemovesWorldByOldPosition(States):
    """A world leaves the list for late tokens by its position at the install, which disposals shift."""

    def disposer(self, world):
        world.memo["position"] = len(self.worlds) - 1
        return super().disposer(world)

    def dispose(self, world):
        worlds, position = self.worlds, world.memo["position"]
        super().dispose(world)
        self.worlds = worlds[:position] + worlds[position + 1 :]


@conjunction("request.worlds-apart", "scope.exit", "scope.enter")
class DisposalUnregistersMarkersForAllWorlds(States):
    """Marker types are global, so after a disposal no world finds its scopes until one is next made."""

    def adopt(self, world, token):
        super().adopt(world, token)
        self.memo[token] = "registered"

    def scope(self, world, entity, token, variant, edge):
        self.memo[token] = "registered"
        super().scope(world, entity, token, variant, edge)

    def dispose(self, world):
        self.memo.clear()
        super().dispose(world)

    def sweep(self, slot, variant, edge):
        if slot.token in self.memo:
            super().sweep(slot, variant, edge)


@conjunction("pipeline.token-order", "plugin.late-token")
class LateTokensJoinPassFromStack(States):
    """Tokens defined since a world's last frame are popped off a stack, and so take their turns reversed."""

    def announce(self, token):
        super().announce(token)
        for world in self.worlds:
            world.memo.setdefault("late", []).append(token)

    def dispose(self, world):
        world.memo.clear()
        super().dispose(world)

    def transitions(self, world):
        for token in reversed(world.memo.pop("late", [])):
            world.slots[token] = world.slots.pop(token)
        super().transitions(world)


@conjunction("plugin.footprint")
class MarkerTypeHeldByEntityDespawnedEarly(States):
    """Only steps 4 and 6 drop an entity's hold on its marker type, so an early death leaks that type."""

    def attach(self, world, entity, component, marker):
        super().attach(world, entity, component, marker)
        world.memo.setdefault(entity, set()).add(component)

    def sweep(self, slot, variant, edge):
        for entity in self.doomed(slot, variant, edge):
            del slot.world.memo[entity]
        super().sweep(slot, variant, edge)

    def dispose(self, world):
        super().dispose(world)
        world.components.update(*world.memo.values())


@conjunction("plugin.app")
class AppsShareFirstAppsTokenList(States):
    """The default plugins are built once, so a later app lacks the tokens defined since the first."""

    def app(self, world):
        known = self.memo.setdefault("tokens", list(self.tokens.values()))
        world, disposer = super().app(world)
        world.slots = {token: world.slots[token] for token in known}
        return world, disposer


@conjunction("plugin.dispose", "plugin.footprint")
class DisposalAfterErrorWaitsForFrame(States):
    """An error leaves the pass marked as running, so a disposal is put off until the next pass ends."""

    def transitions(self, world):
        world.memo["running"] = True
        super().transitions(world)
        world.memo["running"] = False
        if world.memo.pop("dispose", False):
            self.dispose(world)

    def dispose(self, world):
        if world.memo.get("running"):
            world.memo["dispose"] = True
        else:
            super().dispose(world)


@conjunction("schedule.name")
class AbsentSystemVoidsConstraintList(States):
    """A `before` or `after` list that names an absent system is ignored whole, `transitionStates` too."""

    def precedes(self, world, first, second):
        def usable(names):
            return names if all(name in world.systems for name in names) else ()

        return second in usable(world.systems[first].before) or first in usable(world.systems[second].after)


@conjunction("schedule.name", "request.deferred")
class RunConditionSampledRightAfterInput(States):
    """Whether any request waits is decided as the input system ends, before the systems in between."""

    def run_system(self, world, name):
        if name != TRANSITIONS or world.memo.pop("wanted", True):
            super().run_system(world, name)
        if name == INPUT and world.installed:
            world.memo["wanted"] = any(slot.request for slot in world.slots.values())
