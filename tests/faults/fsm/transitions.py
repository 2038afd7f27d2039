"""Faults in a transition and in `go`."""

from tests.faults.baseline.machine import Machine
from tests.faults.registry import conjunction, fault


@fault("fsm.hook-order")
class EnterRunsBeforeExit(Machine):
    """The new state's `enter` runs before the old one's `exit`."""

    def steps(self, context, source, to):
        leave, time = self.states[source].exit, self.time
        self.flip(to)
        self.arrive(context, source)
        if leave:
            leave(context, time, to)
        self.notify(context, source, to)


@fault("fsm.hook-order")
class ExitSeesNewStateAsCurrent(Machine):
    """The current state changes before `exit` runs."""

    def leave(self, context, to):
        leave, self.current = self.states[self.current].exit, to
        if leave:
            leave(context, self.time, to)


@fault("fsm.hook-order")
class EnterGetsItselfAsSource(Machine):
    """`from` is read after the current state has changed."""

    def arrive(self, context, source):
        super().arrive(context, self.current)


@conjunction("fsm.hook-order", "fsm.go-in-enter")
class EnterOnlyOnFirstVisit(Machine):
    """A state's `enter` runs only for the first transition into it."""

    def arrive(self, context, source):
        if self.memo.setdefault(self.current, self.moves) == self.moves:
            super().arrive(context, source)


@conjunction("fsm.hook-order")
class NoExitWithoutEnter(Machine):
    """A state counts as entered only if it has an `enter`, and `exit` runs only for one that was entered."""

    def leave(self, context, to):
        if self.states[self.current].enter:
            super().leave(context, to)


@conjunction("fsm.hook-order", "fsm.go", "fsm.is", "fsm.update-requests", "fsm.guards-in-order")
class CurrentStateInByte(Machine):
    """The index of the current state is held in a byte."""

    def flip(self, to):
        names = list(self.states)
        super().flip(names[names.index(to) % 256])


@conjunction("fsm.hook-order", "fsm.update-requests")
class EnterReturnValueFollowed(Machine):
    """One wrapper calls all hooks, so a state's name returned by `enter` is a request too."""

    def arrive(self, context, source):
        target = self.hook("enter", context, source)
        if isinstance(target, str) and self.knows(target) and not self.waiting:
            self.defer(context, target)


@fault("fsm.go", "fsm.go-in-enter")
class GoWaitsForUpdate(Machine):
    """`go` takes effect at the next update."""

    def go(self, context, to):
        self.check(to)
        self.memo["next"] = to

    def update(self, context, dt):
        if self.memo:
            self.move(context, self.memo.pop("next"))
        super().update(context, dt)


@fault("fsm.go", "fsm.one-step")
class GoAsksGuards(Machine):
    """After `go`, the new state's guards are asked."""

    def go(self, context, to):
        moves = self.moves
        super().go(context, to)
        if self.moves != moves:
            self.winner(context)


@conjunction("fsm.go", "fsm.go-current")
class GoRepeatedTargetSkipped(Machine):
    """`go` compares with its own last target, which a guard or an `update` has since left."""

    def go(self, context, to):
        self.check(to)
        last, self.memo["last"] = self.memo.get("last"), to
        if to != last:
            super().go(context, to)


@fault("fsm.go-current")
class GoToCurrentReenters(Machine):
    """`go` to the current state leaves it and enters it again."""

    def go(self, context, to):
        if self.is_current(to) and not self.busy:
            self.exclusively(lambda: self.transit(context, to))
        else:
            super().go(context, to)


@conjunction("fsm.go-current", "fsm.time")
class GoToCurrentResetsTime(Machine):
    """`go` to the current state resets the time."""

    def go(self, context, to):
        if self.is_current(to):
            self.restart_clock()
        super().go(context, to)


@conjunction("fsm.go-current", "fsm.go", "fsm.update-requests", "fsm.guards-in-order")
class GoToCurrentLeavesFlagSet(Machine):
    """The early return of `go` to the current state leaves the busy flag set, until the next update."""

    def go(self, context, to):
        stuck = self.is_current(to) and not self.busy
        super().go(context, to)
        if stuck:
            self.busy = self.memo["stuck"] = True

    def update(self, context, dt):
        if self.memo.pop("stuck", False):
            self.settle()
        super().update(context, dt)


@fault("fsm.unknown-target")
class UnknownGoIgnored(Machine):
    """`go` to an unknown state does nothing."""

    def go(self, context, to):
        if self.knows(to):
            super().go(context, to)


@fault("fsm.unknown-target")
class UnknownReturnIgnored(Machine):
    """An unknown name returned by `update` does nothing."""

    def follow(self, context, target):
        if self.knows(target):
            super().follow(context, target)


@conjunction("fsm.unknown-target")
class ExitRunsBeforeTargetCheck(Machine):
    """`exit` runs before the target is looked up."""

    def move(self, context, to):
        if not self.knows(to) and not self.busy:
            self.exclusively(lambda: self.leave(context, to))
        super().move(context, to)


@conjunction("fsm.unknown-target", "fsm.go", "fsm.update-requests", "fsm.guards-in-order")
class BusyAfterUnknownTarget(Machine):
    """The busy flag is set before the check, and stays set after its error."""

    def move(self, context, to):
        self.busy = self.busy or not self.knows(to)
        super().move(context, to)


@conjunction("fsm.unknown-target", "fsm.time")
class UnknownTargetResetsTime(Machine):
    """The time is reset before the target is looked up."""

    def move(self, context, to):
        if not self.knows(to):
            self.restart_clock()
        super().move(context, to)


@conjunction("fsm.unknown-target")
class UnknownTargetThrowsOnce(Machine):
    """The failed lookup is cached, and the second time the same unknown name does nothing."""

    def move(self, context, to):
        if to not in self.memo:
            self.memo.update({} if self.knows(to) else {to: None})
            super().move(context, to)


@conjunction("fsm.unknown-target", "fsm.hook-order", "fsm.on-change")
class UnknownTargetCorruptsSource(Machine):
    """The last target doubles as the next `from`, even where it was refused."""

    def move(self, context, to):
        if not self.knows(to):
            self.memo["refused"] = to
        super().move(context, to)

    def steps(self, context, source, to):
        super().steps(context, self.memo.pop("refused", source), to)


@conjunction("fsm.unknown-target", "fsm.guards-in-order")
class GuardsOffAfterUnknownReturn(Machine):
    """The flag that `update` made a request stays set after the error, and the next update asks no guard."""

    def follow(self, context, target):
        self.memo["requested"] = True
        super().follow(context, target)
        self.memo.clear()

    def poll(self, context):
        if not self.memo.pop("requested", False):
            super().poll(context)


@fault("fsm.go-in-enter")
class GoInEnterDropped(Machine):
    """A `go` during a transition is dropped."""

    def defer(self, context, to):
        pass


@conjunction("fsm.go-in-enter")
class GoInEnterOverwritten(Machine):
    """A nested `go` runs at once, and then the outer transition writes its own target back."""

    def defer(self, context, to):
        self.take(context, to)

    def arrive(self, context, source):
        to = self.current
        super().arrive(context, source)
        self.current = to


@conjunction("fsm.go-in-enter", "fsm.hook-order")
class GoInEnterSkipsExit(Machine):
    """A state that is left by its own `enter` gets no `exit`."""

    def defer(self, context, to):
        self.memo["passing"] = to != self.current
        super().defer(context, to)

    def leave(self, context, to):
        if not self.memo.pop("passing", False):
            super().leave(context, to)


@conjunction("fsm.go-in-enter")
class GoInEnterDrainedOnlyByGo(Machine):
    """A `go` from `enter` is lost where a guard caused the transition."""

    def fire(self, context, guard):
        self.memo["guarded"] = True
        super().fire(context, guard)
        self.memo.clear()

    def defer(self, context, to):
        if not self.memo:
            super().defer(context, to)


@conjunction("fsm.go-in-enter")
class GoInEnterBackToSourceDropped(Machine):
    """A waiting `go` is compared with the state that was left, so bouncing back is dropped."""

    def steps(self, context, source, to):
        super().steps(context, source, to)
        self.waiting = [each for each in self.waiting if each[1] != source]


@conjunction("fsm.go-in-enter", "fsm.go")
class GoInEnterReplayedLater(Machine):
    """The queue is walked but not emptied, so its target is taken again after the next transition."""

    def defer(self, context, to):
        self.memo["stale"] = context, to
        super().defer(context, to)

    def exclusively(self, action):
        self.waiting += [self.memo.pop("stale")] if self.memo else []
        super().exclusively(action)
