"""Faults of values that a machine keeps, and refreshes on too few paths."""

from tests.faults.baseline.machine import Machine
from tests.faults.registry import conjunction


@conjunction("fsm.time")
class ExitByGoSeesTimeBeforeLastDt(Machine):
    """Outside an update, `exit` gets the `info` that was filled before the last `dt` was added."""

    stale, updating = 0.0, False

    def update(self, context, dt):
        self.stale, self.updating = self.time, True
        try:
            super().update(context, dt)
        finally:
            self.updating = False

    def restart_clock(self):
        self.stale = self.time = 0.0

    def time_for(self, role):
        return self.stale if role == "exit" and not self.updating else self.time


@conjunction("fsm.guards-in-order", "fsm.wildcard")
class GuardsAskedOncePerInstant(Machine):
    """Guards that have failed are not asked again until the time has moved, so a `dt` of 0 skips them."""

    asked = None

    def poll(self, context):
        last, self.asked = self.asked, (self.moves, self.time)
        if last != self.asked:
            super().poll(context)


@conjunction("fsm.time-resets", "fsm.time", "fsm.go-in-enter")
class BounceBackKeepsTime(Machine):
    """The new time is committed only where the call ends in another state than it began in."""

    def exclusively(self, action):
        state, time = self.current, self.time
        super().exclusively(action)
        if self.current == state:
            self.time = time


@conjunction("fsm.unknown-target", "fsm.update-once")
class DtCarriedPastUnknownReturn(Machine):
    """The `dt` for the hook is cleared as an update ends, so after an unknown name the next gets both."""

    owed = 0

    def tick(self, context, dt):
        dt, self.owed = dt + self.owed, 0
        target = super().tick(context, dt)
        if target is not None and not self.knows(target):
            self.owed = dt
        return target


@conjunction("fsm.snapshot")
class SnapshotTimeHasSevenDigits(Machine):
    """The snapshot prints the time as a 32-bit float is by default, with seven significant digits."""

    def snapshot(self):
        return {**super().snapshot(), "timeInState": float(f"{self.time:.7g}")}


@conjunction("fsm.snapshot", "fsm.hook-order")
class SnapshotPublishedAfterTransition(Machine):
    """The snapshot is written as a transition ends, so `enter` and listeners get the old state's."""

    def steps(self, context, source, to):
        self.memo["published"] = super().snapshot()
        try:
            super().steps(context, source, to)
        finally:
            self.memo.clear()

    def snapshot(self):
        return dict(self.memo.get("published") or super().snapshot())


@conjunction("fsm.update-once", "fsm.go-in-enter")
class UpdateHookOfPassingStateKept(Machine):
    """The outer call caches the `update` of its own target, which a `go` from `enter` has left."""

    cached = None

    def move(self, context, to):
        outer, moves = not self.busy, self.moves
        super().move(context, to)
        if outer and self.moves != moves:
            self.cached = self.moves, self.states[to].update

    def tick(self, context, dt):
        if not self.cached or self.cached[0] != self.moves:
            return super().tick(context, dt)
        return self.cached[1](context, self.time, dt) if self.cached[1] else None


@conjunction("fsm.hook-order", "fsm.go-in-enter")
class WaitingGoEntersFromOuterSource(Machine):
    """`from` is read once for the outer call, so the target of a `go` from `enter` gets the first source."""

    def exclusively(self, action):
        self.source = self.current
        super().exclusively(action)

    def arrive(self, context, source):
        super().arrive(context, self.source)


@conjunction("fsm.go-in-enter")
class QueueHeadNeverRewound(Machine):
    """The queue is emptied but its head is not rewound, so only a machine's first `go` from `enter` runs."""

    head = 0

    def drain(self):
        while self.head < len(self.waiting):
            self.head += 1
            self.take(*self.waiting[self.head - 1])


@conjunction("fsm.on-change", "fsm.on-change-unsubscribe")
class ListenersCopiedAsUpdateBegins(Machine):
    """An update copies the listeners first, so its transition misses what `update` adds or releases."""

    copied = None

    def update(self, context, dt):
        self.copied = list(self.listeners)
        try:
            super().update(context, dt)
        finally:
            self.copied = None

    def audience(self):
        copied, self.copied = self.copied, None
        return super().audience() if copied is None else copied


@conjunction("fsm.on-change")
class SourceTrackedOnlyWhileHeard(Machine):
    """`from` is the last `to` that was announced, and a transition without listeners announces nothing."""

    announced = None

    def notify(self, context, source, to):
        if self.listeners:
            source, self.announced = self.announced or source, to
            super().notify(context, source, to)


@conjunction("fsm.unknown-target", "fsm.on-change")
class UnknownGoLosesListeners(Machine):
    """`go` takes the listeners out of the machine, and its early error does not put them back."""

    def go(self, context, to):
        if not self.knows(to):
            self.listeners = []
        super().go(context, to)


@conjunction("fsm.context")
class GuardContextSetByUpdateHook(Machine):
    """Guards get the context of the last call of an `update` hook, which their state may lack."""

    kept = None

    def tick(self, context, dt):
        if self.states[self.current].update:
            self.kept = context
        return super().tick(context, dt)

    def ask(self, context, guard):
        return super().ask(self.kept or context, guard)


@conjunction("fsm.on-change")
class TrueFromListenerEndsRound(Machine):
    """A listener that returns true has handled the event, and the rest do not hear of it."""

    def notify(self, context, source, to):
        any(entry.callback(source, to, context) is True for entry in self.audience())


@conjunction("fsm.hook-order")
class SharedEnterTakenForCommonParent(Machine):
    """Two states with the same `enter` are taken for siblings, and moving between them does not call it."""

    def arrive(self, context, source):
        if self.states[source].enter != self.states[self.current].enter:
            super().arrive(context, source)
