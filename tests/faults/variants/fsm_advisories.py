"""Machines that break a SHOULD rule and no MUST."""

from contextlib import suppress

from tests.faults.baseline.machine import Machine
from tests.faults.quirks import live_and_safe
from tests.faults.registry import variant


@variant("fsm.start-enters")
class StartDoesNotEnter(Machine):
    """`start` calls no hook."""

    def enter_initial(self, context):
        pass


@variant("fsm.start-enters")
class StartEntersFromItself(Machine):
    """The first `enter` gets the initial state as `from`."""

    def enter_initial(self, context):
        self.hook("enter", context, self.current)


@variant("fsm.start-quiet")
class StartCallsListeners(Machine):
    """`start` calls the listeners, with no `from`."""

    def enter_initial(self, context):
        initial = self.current
        super().enter_initial(context)
        self.notify(context, None, initial)


@variant("fsm.time-includes-dt")
class DtAddedLast(Machine):
    """An update adds its `dt` at the end, and only where it neither moved nor threw."""

    def update(self, context, dt):
        moves = self.moves
        self.decide(context, dt)
        if self.moves == moves:
            self.advance(dt)


@variant("fsm.time-includes-dt")
class DtAddedBeforeGuards(Machine):
    """`update` sees the time without `dt`; guards and `exit` see it with."""

    def update(self, context, dt):
        self.decide(context, dt)

    def tick(self, context, dt):
        moves, target = self.moves, super().tick(context, dt)
        if self.moves == moves:
            self.advance(dt)
        return target


@variant("fsm.time-includes-dt")
class FailedUpdateTakesDtBack(Machine):
    """An update that throws does not count."""

    def update(self, context, dt):
        before = self.moves, self.time
        try:
            super().update(context, dt)
        except Exception:
            if self.moves == before[0]:
                self.time = before[1]
            raise


@variant("fsm.self-request")
class SelfRequestAsksGuards(Machine):
    """`update` returning the current state is no request, so the guards are asked."""

    def follow(self, context, target):
        if self.is_current(target):
            self.poll(context)
        else:
            super().follow(context, target)


@variant("fsm.self-request")
class SelfRequestReenters(Machine):
    """`update` returning the current state leaves it and enters it again."""

    def follow(self, context, target):
        if self.is_current(target):
            self.exclusively(lambda: self.transit(context, target))
        else:
            super().follow(context, target)


@variant("fsm.self-guard")
class SelfGuardNotAsked(Machine):
    """A guard whose target is the current state is not asked."""

    def applies(self, guard):
        return super().applies(guard) and not self.is_current(guard.to)


@variant("fsm.self-guard")
class SelfGuardDoesNotWin(Machine):
    """A guard whose target is the current state is asked, but later guards still get their turn."""

    def ask(self, context, guard):
        return super().ask(context, guard) and not self.is_current(guard.to)


@variant("fsm.self-guard")
class SelfGuardReenters(Machine):
    """A guard whose target is the current state leaves it and enters it again."""

    def fire(self, context, guard):
        self.exclusively(lambda: self.transit(context, guard.to))


@variant("fsm.go-in-update")
class UpdateGoesOnAfterGo(Machine):
    """After a `go` from `update`, its return value or the new state's guards still count."""

    def has_moved_since(self, moves):
        return False


@variant("fsm.go-in-update")
class GoInUpdateWaits(Machine):
    """A `go` from `update` waits until the hook has returned."""

    def tick(self, context, dt):
        returned, tick = [], super().tick
        self.exclusively(lambda: returned.append(tick(context, dt)))
        return returned[0]


@variant("fsm.run-to-completion")
class NestedImmediateGo(Machine):
    """The obvious machine: `go` runs at once, from wherever it is called."""

    def defer(self, context, to):
        self.take(context, to)


@variant("fsm.run-to-completion")
class LastWaitingGoWins(Machine):
    """Only the last waiting `go` is kept."""

    def defer(self, context, to):
        self.waiting = [(context, to)]


@variant("fsm.run-to-completion")
class GoOnlyFromEnter(Machine):
    """`go` from `exit`, a listener or the first `enter` throws."""

    entering = False

    def arrive(self, context, source):
        self.entering = True
        try:
            super().arrive(context, source)
        finally:
            self.entering = False

    def defer(self, context, to):
        if not self.entering:
            raise RuntimeError("a transition is running")
        super().defer(context, to)


@variant("fsm.run-to-completion")
class GoInEnterGetsOuterContext(Machine):
    """A waiting `go` keeps only its target, and runs with the outer call's context."""

    def steps(self, context, source, to):
        super().steps(context, source, to)
        self.waiting = [(context, target) for _, target in self.waiting]


@variant("fsm.run-to-completion")
class GoFromExitWaitsForNextUpdate(Machine):
    """A `go` from `exit` or a listener is kept until the next update begins."""

    entering = False
    later = ()

    def arrive(self, context, source):
        self.entering = True
        try:
            super().arrive(context, source)
        finally:
            self.entering = False

    def defer(self, context, to):
        if self.entering:
            super().defer(context, to)
        else:
            self.later = [*self.later, (context, to)]

    def update(self, context, dt):
        later, self.later = self.later, ()
        for each in later:
            self.move(*each)
        super().update(context, dt)


@variant("fsm.on-change-snapshot")
class ChangingListenersInRoundThrows(Machine):
    """As with a C# list, adding a listener during a round makes the round throw."""

    def notify(self, context, source, to):
        known = list(self.listeners)
        for entry in known:
            entry.callback(source, to, context)
            if any(each not in known for each in self.listeners):
                raise RuntimeError("the collection was modified")


@variant("fsm.hook-throws")
class HookErrorsSwallowed(Machine):
    """An error from a state's hook is logged, and the call goes on."""

    def hook(self, role, context, argument):
        with suppress(Exception):
            return super().hook(role, context, argument)


@variant("fsm.hook-throws")
class FailedTransitionRolledBack(Machine):
    """An error in `enter` or a listener brings back the old state and its time."""

    def steps(self, context, source, to):
        time = self.time
        try:
            super().steps(context, source, to)
        except Exception:
            self.current, self.time = source, time
            raise


@variant("fsm.hook-throws")
class PoisonedByHookError(Machine):
    """After an error in a transition, every later one throws, as with a poisoned lock."""

    def steps(self, context, source, to):
        if self.memo:
            raise RuntimeError("the machine is poisoned")
        self.memo["poisoned"] = True
        super().steps(context, source, to)
        self.memo.clear()


@variant("fsm.on-change-order")
class ListenersNewestFirst(Machine):
    """Listeners run in the reverse of the order in which they were added."""

    def audience(self):
        return list(super().audience())[::-1]


@variant("fsm.on-change-order")
class ListenersBeforeEnter(Machine):
    """Listeners run between `exit` and `enter`, with the new state current."""

    def steps(self, context, source, to):
        self.leave(context, to)
        self.flip(to)
        self.notify(context, source, to)
        self.arrive(context, source)


@variant("fsm.on-change-order", "fsm.hook-throws")
class ListenersBeforeExit(Machine):
    """Listeners run first, with the old state current."""

    def steps(self, context, source, to):
        self.notify(context, source, to)
        self.leave(context, to)
        self.flip(to)
        self.arrive(context, source)


@variant("fsm.on-change-snapshot")
class ListenersWalkedLive(Machine):
    """A round calls what is added during it, and not what is released."""

    def audience(self):
        return live_and_safe(self.listeners)


@variant("fsm.on-change-snapshot")
class ListenersCopiedBeforeExit(Machine):
    """A transition calls the listeners that were registered as it began."""

    def steps(self, context, source, to):
        self.copied = list(self.listeners)
        super().steps(context, source, to)

    def audience(self):
        return self.copied


@variant("fsm.on-change-snapshot")
class SecondReleasePopsListener(Machine):
    """`splice(indexOf(listener), 1)`: releasing a handle again removes the last listener."""

    def unlisten(self, entry):
        if entry in self.listeners:
            super().unlisten(entry)
        else:
            del self.listeners[-1:]


@variant("fsm.snapshot-detached")
class SnapshotObjectReused(Machine):
    """Every snapshot is one object, which the next overwrites."""

    def snapshot(self):
        kept = self.memo.setdefault("snapshot", {})
        kept.update(super().snapshot())
        return kept


@variant("fsm.snapshot-detached")
class SnapshotIsLive(SnapshotObjectReused):
    """The snapshot is the machine's own record, and moves with it."""

    def __setattr__(self, name, value):
        super().__setattr__(name, value)
        if name in ("running", "current", "time") and "snapshot" in self.memo:
            self.snapshot()
