"""Faults in a machine's transitions, listeners and reads."""

from unicodedata import normalize

from tests.faults.baseline.machine import Machine
from tests.faults.baseline.world import Registration
from tests.faults.registry import conjunction


@conjunction("fsm.unknown-target", "fsm.machines-apart")
class TargetsLookedUpInGlobalNamePool(Machine):
    """State names are interned for all machines, and a running one accepts any name in that pool."""

    def validate(self):
        super().validate()
        self.module.setdefault("names", set()).update(self.states)

    def knows(self, name):
        return name in (self.module["names"] if self.running else self.states)


@conjunction("fsm.any-text", "fsm.go")
class CanonicallyEqualNameCountsAsCurrent(Machine):
    """The target is compared as Swift compares text, so composed and decomposed accents are one state."""

    def is_current(self, name):
        return normalize("NFC", name) == normalize("NFC", self.current)


@conjunction("fsm.is")
class IsTestsBitOfSixtyFourBitMask(Machine):
    """`is` tests a bit of a 64-bit mask, so it is true for a state 64 places from the current one."""

    def is_in(self, name):
        names = list(self.states)
        return name in names and (names.index(name) - names.index(self.current)) % 64 == 0


@conjunction("fsm.context", "fsm.unknown-target")
class RefusedGoLeavesItsContextBehind(Machine):
    """A `go` that throws leaves its context in a field, and an update's next transition uses that."""

    def go(self, context, to):
        self.memo["context"] = context
        super().go(context, to)
        self.memo.clear()

    def transit(self, context, to):
        super().transit(self.memo.pop("context", context), to)


@conjunction("fsm.on-change", "fsm.on-change-unsubscribe")
class ListenerCopyRefreshedByLength(Machine):
    """The round's copy of the listeners is renewed only where their number has changed."""

    copy = ()

    def audience(self):
        if len(self.copy) != len(self.listeners):
            self.copy = super().audience()
        return self.copy


@conjunction("fsm.on-change-unsubscribe", "fsm.on-change")
class SelfReleasesRemovedByAscendingIndex(Machine):
    """Listeners that release themselves are removed by index after the round, so a second one misses."""

    calling = None

    def unlisten(self, entry):
        if entry is self.calling:
            self.memo[entry] = "released"
        else:
            super().unlisten(entry)

    def notify(self, context, source, to):
        try:
            for entry in self.audience():
                self.calling = entry
                entry.callback(source, to, context)
        finally:
            for index in [index for index, entry in enumerate(self.listeners) if entry in self.memo]:
                del self.listeners[index : index + 1]
            self.calling, self.memo = None, {}


@conjunction("fsm.hook-order")
class SharedEnterAndExitHooksAreSkipped(Machine):
    """Between two states with the same `enter` and the same `exit` function, neither is called."""

    def steps(self, context, source, to):
        old, new = self.states[source], self.states[to]
        if old.enter and old.exit and (old.enter, old.exit) == (new.enter, new.exit):
            self.flip(to)
            self.notify(context, source, to)
        else:
            super().steps(context, source, to)


@conjunction("fsm.go-in-enter")
class WaitingGoLostWhereRingBufferWraps(Machine):
    """Waiting targets are drained while head < tail in a ring of 16, so each 16th is lost."""

    head = tail = 0

    def defer(self, context, to):
        self.memo[self.tail] = context, to
        self.tail = (self.tail + 1) % 16

    def drain(self):
        while self.head < self.tail:
            self.head += 1
            self.take(*self.memo[self.head - 1])

    def settle(self):
        super().settle()
        self.head = self.tail


@conjunction("fsm.snapshot")
class SnapshotCachedByStateAndUpdateCount(Machine):
    """A snapshot is cached until the state's name or the count of updates differs, so a return is missed."""

    updates = 0

    def advance(self, dt):
        self.updates += 1
        super().advance(dt)

    def snapshot(self):
        key = self.running, self.current, self.updates
        if key not in self.memo:
            self.memo = {key: super().snapshot()}
        return dict(self.memo[key])


@conjunction("fsm.on-change-unsubscribe")
class EarlyHandlesPointAtListBeforeStart(Machine):
    """`start` copies the listeners, so a handle from before it removes from a list that is out of use."""

    def start(self, context):
        self.listeners = list(self.listeners)
        super().start(context)

    def listen(self, listener):
        entries, entry = self.listeners, Registration(listener)
        entries.append(entry)
        return lambda: entry in entries and entries.remove(entry)


@conjunction("fsm.machines-apart", "fsm.go")
class TwinsGoWaitsForRunningTransition(Machine):
    """The definition holds the lock of a transition, so a hook's `go` on a twin waits for its end."""

    def go(self, context, to):
        queue = self.definition.memo.get("queue")
        if queue is None or self.busy:
            super().go(context, to)
        else:
            self.check(to)
            queue.append((self, context, to))

    def exclusively(self, action):
        shared = self.definition.memo
        outer, queue = shared.get("queue"), []
        shared["queue"] = queue
        try:
            super().exclusively(action)
        finally:
            shared["queue"] = outer
        for twin, context, to in queue:
            twin.move(context, to)


@conjunction("fsm.time", "fsm.time-resets")
class PassingStatesExitSeesEarlierTime(Machine):
    """The time for `exit` is read once a call, so a state that `enter` passes on sees its predecessor's."""

    def exclusively(self, action):
        self.memo["time"] = self.time
        super().exclusively(action)

    def time_for(self, role):
        return self.memo["time"] if role == "exit" else self.time
