"""Faults of the FSM: updates, time and contexts."""

from tests.faults.baseline.machine import Machine
from tests.faults.registry import conjunction


@conjunction("fsm.time")
class MicrosecondClockOverflows(Machine):
    """Time is a signed 32-bit count of microseconds, which wraps after about 36 minutes in one state."""

    def advance(self, dt):
        count = round((self.time + dt) * 1e6)
        self.time = ((count + 2**31) % 2**32 - 2**31) / 1e6


@conjunction("fsm.snapshot")
class SnapshotIsCachedByStateAndTick(Machine):
    """A snapshot is reused while the state and update count match, so a round trip keeps its time."""

    ticks = 0

    def advance(self, dt):
        self.ticks += 1
        super().advance(dt)

    def snapshot(self):
        key = self.running, self.current, self.ticks
        if self.memo.get("key") != key:
            self.memo.update(key=key, snapshot=super().snapshot())
        return self.memo["snapshot"]


@conjunction("fsm.unknown-target")
class UnknownReturnedNameStaysRequested(Machine):
    """An unknown name from `update` stays requested, so later updates that return nothing throw too."""

    requested = None

    def tick(self, context, dt):
        if (target := super().tick(context, dt)) is not None:
            self.requested = target
        return self.requested

    def follow(self, context, target):
        super().follow(context, target)
        self.requested = None

    def flip(self, to):
        self.requested = None
        super().flip(to)


@conjunction("fsm.go-current", "fsm.guards-in-order")
class IdleGoSilencesNextGuards(Machine):
    """`go` sets a flag that only a transition or an update clears, so an idle one skips the next guards."""

    sent = skipping = False

    def go(self, context, to):
        self.check(to)
        self.sent = not self.busy
        super().go(context, to)

    def flip(self, to):
        self.sent = False
        super().flip(to)

    def update(self, context, dt):
        self.skipping = self.sent
        try:
            super().update(context, dt)
        finally:
            self.sent = False

    def poll(self, context):
        if not self.skipping:
            super().poll(context)


@conjunction("fsm.update-once", "fsm.guards-in-order")
class SecondPausedUpdateIsSkipped(Machine):
    """An update by 0 is skipped if the one before was by 0 too and nothing has moved since."""

    paused_at = None

    def update(self, context, dt):
        repeated = dt == 0 and self.paused_at == self.moves
        self.paused_at = self.moves if dt == 0 else None
        if not repeated:
            super().update(context, dt)


class StoringContext(Machine):
    """Guards get the context in `held`, which `start` and `go` set."""

    def held(self):
        return self.memo

    def start(self, context):
        self.held()["context"] = context
        super().start(context)

    def go(self, context, to):
        self.held()["context"] = context
        super().go(context, to)

    def ask(self, context, guard):
        return super().ask(self.held()["context"], guard)


@conjunction("fsm.context")
class ContextIsStoredOnlyForUpdateHook(StoringContext):
    """In a state without an `update`, guards get the context of an earlier call."""

    def tick(self, context, dt):
        if not self.states[self.current].update:
            return None
        try:
            return super().tick(context, dt)
        finally:
            self.held()["context"] = context


@conjunction("fsm.context", "fsm.machines-apart")
class GuardsReadContextFromStaticField(StoringContext):
    """After `update` or a guard has driven another machine, the remaining guards get that one's context."""

    def held(self):
        return self.module

    def update(self, context, dt):
        self.held()["context"] = context
        super().update(context, dt)


@conjunction("fsm.one-step", "fsm.update-requests", "fsm.go-in-enter")
class GuardsRunAfterRequestBouncesBack(Machine):
    """If the state that `update` asked for sends the machine straight back, the guards are asked too."""

    def follow(self, context, target):
        before = self.current
        super().follow(context, target)
        if target != before and self.current == before:
            self.poll(context)
