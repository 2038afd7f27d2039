"""Faults of the FSM: transitions, and `go`."""

from tests.faults.baseline.machine import Machine
from tests.faults.registry import conjunction


@conjunction("fsm.unknown-target")
class RepeatedGoIsDroppedUnchecked(Machine):
    """A `go` that repeats the last is dropped before its name is checked, so an unknown one throws once."""

    last = None

    def go(self, context, to):
        if not self.busy:
            if self.last == (to, self.moves) and not self.knows(to):
                return
            self.last = to, self.moves
        super().go(context, to)


@conjunction("fsm.go-in-enter", "fsm.hook-order")
class ReturnToOriginSkipsItsEnter(Machine):
    """A `go` from `enter` back to the state that the outer call began in does not call its `enter`."""

    def exclusively(self, action):
        self.origin = self.current
        super().exclusively(action)

    def arrive(self, context, source):
        if self.current != self.origin:
            super().arrive(context, source)


@conjunction("fsm.go-in-enter")
class LoopLimitCountsWholeLife(Machine):
    """The limit of 100 nested `go`s is counted over the machine's life, and not for each outer call."""

    nested = 0

    def defer(self, context, to):
        self.nested += 1
        if self.nested > 100:
            raise RuntimeError("too many nested transitions")
        super().defer(context, to)


@conjunction("fsm.machines-apart", "fsm.hook-order")
class TargetIsHeldOnTheDefinition(Machine):
    """The target waits on the definition, so an `exit` that moves a twin diverts its own machine."""

    def steps(self, context, source, to):
        self.definition.memo["to"] = to
        self.leave(context, to)
        to = self.definition.memo["to"]
        self.flip(to)
        self.arrive(context, source)
        self.notify(context, source, to)
