"""Odd implementations that keep every MUST."""

from tests.faults.baseline.machine import Machine
from tests.faults.baseline.states import States
from tests.faults.baseline.world import TRANSITIONS
from tests.faults.registry import variant


@variant("callback.order")
class CallbackOrderRotatesWithFrames(States):
    """A step starts at another of its callbacks in each frame, and goes backwards from there."""

    def due(self, entries):
        start = self.serving.world.frames % max(len(entries), 1)
        return (entries[start:] + entries[:start])[::-1]


@variant("pipeline.chained-same")
class RepeatOfServedRequestClearedByValue(States):
    """Step 8 compares values, and so drops a callback's request that equals the one being served."""

    def clear(self, slot, served):
        if slot.request == served:
            slot.request = None


@variant("callback.snapshot")
class ReleasedCallbackSkippedWithinStep(States):
    """A callback that another releases is not called in the running step."""

    def due(self, entries):
        return (entry for entry in list(entries) if entry in entries)


@variant()
class RecycledIdsDespawnedNewestFirst(States):
    """Ids are used again at once with a new generation, and a step despawns its newest entity first."""

    def new_entity(self, world):
        if free := world.memo.get("free"):
            index, generation = free.pop()
            return index, generation + 1
        return world.spawned, 0

    def despawn(self, world, entity):
        if self.alive(world, entity):
            world.memo.setdefault("free", []).append(entity)
        super().despawn(world, entity)

    def doomed(self, slot, variant, edge):
        return super().doomed(slot, variant, edge)[::-1]


@variant()
class UnorderedSystemsAlternateEachFrame(States):
    """Systems that no constraint orders run oldest first in one frame and newest first in the next."""

    newest_first = False

    def schedule(self, world):
        self.newest_first = world.frames % 2 == 1
        return super().schedule(world)

    def pick(self, ready):
        return ready[-1 if self.newest_first else 0]


@variant("throw.ends-frame")
class FrameFinishesThenThrowsWrappedError(States):
    """The systems after a failed transition run, and the frame then throws an error that wraps the first."""

    def run_system(self, world, name):
        try:
            super().run_system(world, name)
        except Exception as error:
            if name != TRANSITIONS:
                raise
            world.memo["error"] = error

    def frame(self, world):
        super().frame(world)
        if error := world.memo.pop("error", None):
            raise RuntimeError("a system failed") from error


@variant("define.name-checked-first", "error.not-registered-first", "error.detail")
class VariantErrorsComeFirstWithEmptyDetail(States):
    """Variants are checked before the name and before the plugin, and every `detail` is an empty object."""

    def check_name(self, name, variants):
        self.check_variants(name, variants)
        super().check_name(name, variants)

    def request(self, world, token, variant, force):
        result = super().request(world, token, variant, force)
        if variant not in token.indices:
            return result._replace(error=self.error("invalid-variant"))
        return result

    def error(self, code, **detail):
        return super().error(code)


@variant("plugin.install-twice")
class PluginStaysUntilEveryInstallIsDisposed(States):
    """Installs are counted, and the last disposer to run takes the plugin away."""

    def install_again(self, world):
        return self.disposer(world)

    def disposer(self, world):
        world.memo["installs"] = world.memo.get("installs", 0) + 1
        return super().disposer(world)

    def dispose(self, world):
        world.memo["installs"] -= 1
        if not world.memo["installs"]:
            super().dispose(world)


@variant()
class LabelsAreRunsOfSpaces(States):
    """An edge's label is one space longer than the last new one, beginning at a single space."""

    def label(self, token, variant, edge):
        return self.memo.setdefault((token, variant, edge), " " * (len(self.memo) + 1))


@variant("fsm.time-includes-dt")
class TimeAddedOnlyAfterQuietUpdate(Machine):
    """An update adds its `dt` last, and not at all after a transition or an error."""

    def update(self, context, dt):
        moves = self.moves
        self.decide(context, dt)
        if not self.has_moved_since(moves):
            self.advance(dt)


@variant("fsm.on-change-order", "fsm.on-change-snapshot", "fsm.hook-throws")
class ListenersRunNewestFirstBeforeEnter(Machine):
    """Listeners hear of a transition between the flip and `enter`, the newest first."""

    def steps(self, context, source, to):
        self.leave(context, to)
        self.flip(to)
        self.notify(context, source, to)
        self.arrive(context, source)

    def audience(self):
        return super().audience()[::-1]


@variant("fsm.run-to-completion")
class WaitingGoKeepsLastTargetAndOuterContext(Machine):
    """Only the last waiting `go` is taken, and with the context of the running transition."""

    def enter_initial(self, context):
        self.memo["context"] = context
        super().enter_initial(context)

    def transit(self, context, to):
        self.memo["context"] = context
        super().transit(context, to)

    def defer(self, context, to):
        self.waiting = [(self.memo["context"], to)]


@variant("fsm.self-guard")
class GuardsToCurrentStateAreNeverAsked(Machine):
    """A guard whose target is the current state is passed over."""

    def applies(self, guard):
        return super().applies(guard) and guard.to != self.current


@variant("fsm.self-request")
class ReturningCurrentStateEntersItAgain(Machine):
    """An `update` that returns its own state leaves it and enters it again, while such a `go` is idle."""

    def follow(self, context, target):
        if self.is_current(target):
            self.exclusively(lambda: self.transit(context, target))
        else:
            super().follow(context, target)


@variant("fsm.snapshot-detached")
class OneSnapshotRefilledWithExtraKeys(Machine):
    """Every snapshot of a machine is one object with further keys, filled anew as it is taken."""

    def snapshot(self):
        self.memo.update(super().snapshot(), states=list(self.states), transitions=self.moves)
        return self.memo
