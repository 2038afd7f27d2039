"""Faults in late tokens, disposal and apps."""

from tests.faults.baseline.states import States
from tests.faults.baseline.world import TRANSITIONS
from tests.faults.registry import conjunction, fault


@fault("plugin.late-token", "plugin.app")
class LateTokenUnknown(States):
    """A world knows only the tokens defined before its install, as in the original engine."""

    def announce(self, token):
        pass


@conjunction("plugin.late-token", "plugin.app")
class LateTokenWaitsForFrame(States):
    """A late token is adopted by the next frame, not at once."""

    def announce(self, token):
        if self.serving:
            super().announce(token)

    def transitions(self, world):
        for token in self.tokens.values():
            if token not in world.slots:
                self.adopt(world, token)
        super().transitions(world)


@conjunction("plugin.late-token", "pipeline.flip")
class TokenListFrozenByFirstFrame(States):
    """A token defined after the first frame can be read and requested, but is never served."""

    def in_order(self, world):
        return list(world.slots.values())[: world.memo.setdefault("count", len(world.slots))]


@conjunction("plugin.late-token", "request.deferred", "pipeline.flip", "request.last-wins")
class LateTokenDropsRequests(States):
    """A late token makes the array of requests afresh, and pending ones are lost."""

    def announce(self, token):
        for world in self.worlds:
            for slot in world.slots.values():
                slot.request = None
        super().announce(token)


@conjunction("plugin.late-token", "pipeline.idle", "pipeline.flip")
class GrowthForgetsPrevious(States):
    """When a late token makes the arrays double, at 4, 8 and so on, previous is copied from current."""

    def announce(self, token):
        for world in self.worlds if token.number in (4, 8, 16, 32, 64) else ():
            for slot in world.slots.values():
                slot.previous = slot.current
        super().announce(token)


@conjunction("plugin.late-token", "scope.exit", "scope.enter")
class LateTokenNeverSwept(States):
    """The queries for scoped entities are made at the install, so a late token has none."""

    def announce(self, token):
        self.memo.update({(world, token): True for world in self.worlds})
        super().announce(token)

    def doomed(self, slot, variant, edge):
        return [] if (slot.world, slot.token) in self.memo else super().doomed(slot, variant, edge)


@fault("plugin.dispose", "plugin.footprint", "plugin.app")
class DisposalDoesNothing(States):
    """The disposer does nothing."""

    def dispose(self, world):
        pass


@conjunction("plugin.dispose", "plugin.footprint", "plugin.app")
class DisposedWorldAdoptsLateTokens(States):
    """A disposed world still hears of new tokens."""

    def dispose(self, world):
        super().dispose(world)
        self.worlds.append(world)


@conjunction("plugin.dispose", "plugin.app")
class LastSlotCachedPastDisposal(States):
    """The last lookup is cached, and disposal does not drop it."""

    last = None

    def slot(self, world, token):
        if not (self.last and not world.installed and (self.last.world, self.last.token) == (world, token)):
            self.last = super().slot(world, token)
        return self.last


@conjunction("plugin.dispose", "plugin.app", "request.deferred")
class DisposalFlushesRequests(States):
    """Disposal serves what is pending."""

    def dispose(self, world):
        self.transitions(world)
        super().dispose(world)


@conjunction("plugin.dispose", "plugin.app")
class DisposalRunsExitCallbacks(States):
    """Disposal with a request pending runs the exit callbacks that it would have run."""

    def dispose(self, world):
        for slot in list(world.slots.values()):
            if slot.request and not self.is_same_state(slot, slot.request):
                self.call(slot, slot.current, "exit")
        super().dispose(world)


@fault("plugin.footprint")
class DisposalLeavesSystem(States):
    """The system stays in the schedule, with nothing to do."""

    def dispose(self, world):
        super().dispose(world)
        self.add_transitions(world)


@fault("plugin.footprint")
class DisposalLeavesComponents(States):
    """The marker components stay registered."""

    def dispose(self, world):
        components = world.components
        super().dispose(world)
        world.components = components


@conjunction("plugin.footprint")
class DisposalLeavesLateComponents(States):
    """The disposer lists what the install registered, and so misses the components of late tokens."""

    def disposer(self, world):
        world.memo["registered"] = set(world.components)
        return super().disposer(world)

    def dispose(self, world):
        late = world.components - world.memo["registered"]
        super().dispose(world)
        world.components = late


@conjunction("plugin.footprint")
class DisposalLeavesPendingResource(States):
    """A request is a resource of its own, which stays where it was pending at disposal."""

    def dispose(self, world):
        world.memo["left"] = sum(bool(slot.request) for slot in world.slots.values())
        super().dispose(world)

    def footprint(self, world):
        systems, components, resources = super().footprint(world)
        return systems, components, resources + world.memo.get("left", 0)


@conjunction("plugin.footprint", "plugin.dispose")
class DisposalTakesDependentSystems(States):
    """Disposal also removes the user's systems that are ordered after the transitions."""

    def dispose(self, world):
        super().dispose(world)
        world.systems = {name: each for name, each in world.systems.items() if TRANSITIONS not in each.after}


@fault("plugin.app")
class AppLacksPlugin(States):
    """A new app does not install the plugin."""

    def app(self, world):
        return world or self.world(), lambda: None


@conjunction("plugin.app")
class AppIgnoresGivenWorld(States):
    """An app always makes its own world."""

    def app(self, world):
        return super().app(None)


@conjunction("plugin.app", "plugin.dispose", "plugin.footprint")
class AppSparesBorrowedWorld(States):
    """Disposing of the fiber does nothing where the world is the caller's."""

    def app(self, world):
        made, disposer = super().app(world)
        return made, (lambda: None) if world else disposer
