"""Faults in `update` and the clock."""

from tests.faults.baseline.machine import Machine
from tests.faults.registry import conjunction, fault


@fault("fsm.update-once")
class UpdateRunsTwice(Machine):
    """An `update` that requests nothing is called again."""

    def tick(self, context, dt):
        return super().tick(context, dt) or super().tick(context, dt)


@fault("fsm.update-once", "fsm.guards-in-order")
class ZeroDtSkipsUpdate(Machine):
    """An update with a `dt` of 0 returns early."""

    def update(self, context, dt):
        if dt:
            super().update(context, dt)


@conjunction("fsm.update-once", "fsm.time")
class ZeroDtGetsDefault(Machine):
    """`dt || lastDt`: a `dt` of 0 is replaced by the one before."""

    last = 0

    def update(self, context, dt):
        self.last = dt or self.last
        super().update(context, self.last)


@conjunction("fsm.update-once", "fsm.time")
class LongDtClamped(Machine):
    """A `dt` of more than a minute is clamped."""

    def update(self, context, dt):
        super().update(context, min(dt, 60))


@conjunction("fsm.update-once")
class UpdateHookCachedPastHooklessState(Machine):
    """The cached `update` is replaced only by a state that has one."""

    def tick(self, context, dt):
        function = self.memo["update"] = self.states[self.current].update or self.memo.get("update")
        return function and function(context, self.time, dt)


@fault("fsm.time")
class TimeIsLastDt(Machine):
    """The time is assigned, not added."""

    def advance(self, dt):
        self.time = dt


@conjunction("fsm.time")
class ClockStopsWithoutUpdateHook(Machine):
    """Time passes only in a state with an `update`."""

    def advance(self, dt):
        if self.states[self.current].update:
            super().advance(dt)


@conjunction("fsm.time")
class TimeInWholeMilliseconds(Machine):
    """The time is counted in whole milliseconds."""

    def advance(self, dt):
        super().advance(int(dt * 1000) / 1000)


@conjunction("fsm.time")
class TimeWrapsAt16Bits(Machine):
    """The time is 16.16 fixed point, and wraps after 65,536 seconds."""

    def advance(self, dt):
        self.time = (self.time + dt) % 65536


@conjunction("fsm.time")
class ClockKeepsLast512Frames(Machine):
    """The time is the sum of a ring buffer of 512 `dt`s."""

    def advance(self, dt):
        ring = self.memo.setdefault(self.moves, [])
        ring.append(dt)
        self.time = sum(ring[-512:])


@fault("fsm.time")
class ExitSeesZeroTime(Machine):
    """`exit` sees a time of 0."""

    def time_for(self, role):
        return 0 if role == "exit" else self.time


@conjunction("fsm.time", "fsm.wildcard")
class WildcardGuardSeesTotalTime(Machine):
    """A guard from `*` sees the time since the start."""

    total = 0

    def advance(self, dt):
        self.total += dt
        super().advance(dt)

    def ask(self, context, guard):
        return guard.when(context, self.total) if guard.source == "*" else super().ask(context, guard)


@fault("fsm.time-resets", "fsm.time")
class TimeNeverResets(Machine):
    """A transition leaves the time alone."""

    def restart_clock(self):
        pass


@conjunction("fsm.time-resets", "fsm.time")
class TimerResumesOnReentry(Machine):
    """Each state has its own timer, which resumes on a second visit."""

    def flip(self, to):
        self.memo[self.current] = self.time
        super().flip(to)

    def restart_clock(self):
        self.time = self.memo.get(self.current, 0)


@conjunction("fsm.time-resets", "fsm.time")
class DtCarriedIntoNewState(Machine):
    """The `dt` of an update in which a guard fires counts for the new state too."""

    def advance(self, dt):
        self.dt = dt
        super().advance(dt)

    def fire(self, context, guard):
        moves = self.moves
        super().fire(context, guard)
        self.time += self.dt if self.moves != moves else 0


@fault("fsm.time-resets")
class EnterSeesOldTime(Machine):
    """The time is reset after `enter`."""

    def restart_clock(self):
        pass

    def arrive(self, context, source):
        super().arrive(context, source)
        super().restart_clock()


@conjunction("fsm.time-resets", "fsm.time")
class NoResetWithoutEitherHook(Machine):
    """A fast path between a state without `exit` and one without `enter` forgets the clock."""

    def flip(self, to):
        time, bare = self.time, not (self.states[self.current].exit or self.states[to].enter)
        super().flip(to)
        self.time = time if bare else 0


@fault("fsm.update-requests")
class ReturnedNameIgnored(Machine):
    """What `update` returns is dropped."""

    def follow(self, context, target):
        self.check(target)
        self.poll(context)


@fault("fsm.update-requests", "fsm.guards-in-order")
class GuardsOverrideReturnedName(Machine):
    """The guards are asked even where `update` returned a name, and win."""

    def follow(self, context, target):
        self.check(target)
        guard = self.winner(context)
        super().follow(context, guard.to if guard else target)


@conjunction("fsm.update-requests", "fsm.any-text")
class ReturnedFirstStateIsFalsy(Machine):
    """The returned name becomes an index, and index 0 is taken for no request."""

    def tick(self, context, dt):
        target = super().tick(context, dt)
        return None if target == next(iter(self.states)) else target


@conjunction("fsm.update-requests", "fsm.guards-in-order", "fsm.update-once")
class ReturnedNameLingers(Machine):
    """The returned name is a field that only a later `update` hook overwrites."""

    def tick(self, context, dt):
        if self.states[self.current].update:
            self.memo["target"] = super().tick(context, dt)
        target = self.memo.get("target")
        return None if target == self.current and not self.states[self.current].update else target


@fault("fsm.one-step", "fsm.update-once")
class NewStateUpdatedAtOnce(Machine):
    """The state just entered gets its `update` in the same update."""

    def decide(self, context, dt):
        moves = self.moves
        super().decide(context, dt)
        if self.moves != moves:
            self.tick(context, dt)


@fault("fsm.one-step", "fsm.guards-in-order")
class GuardsCascade(Machine):
    """After a guard fires, the guards of the new state are asked too."""

    def fire(self, context, guard):
        moves = self.moves
        super().fire(context, guard)
        if self.moves != moves and (second := self.winner(context)):
            super().fire(context, second)


@conjunction("fsm.one-step", "fsm.guards-in-order")
class GuardLoopLacksBreak(Machine):
    """The loop goes on after a guard fires, so one further down for the new state is asked."""

    def poll(self, context):
        for guard in self.guards:
            if self.applies(guard) and self.ask(context, guard):
                self.fire(context, guard)


@conjunction("fsm.update-once", "fsm.guards-in-order", "fsm.go")
class UpdateAfterGoSkipped(Machine):
    """The flag that says "already moved in this update" is set by an outside `go` too."""

    seen = 0

    def decide(self, context, dt):
        try:
            if self.seen == self.moves:
                super().decide(context, dt)
        finally:
            self.seen = self.moves
