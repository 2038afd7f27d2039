"""Faults that show only when one thing has happened to a machine many times."""

from tests.faults.baseline.machine import Machine
from tests.faults.registry import conjunction


@conjunction("fsm.go-in-enter")
class ChainGuardNeverReset(Machine):
    """The guard against endless chains is never reset, so the eleventh `go` from `enter` in a life throws."""

    chained = 0

    def defer(self, context, to):
        self.chained += 1
        if self.chained > 10:
            raise RuntimeError("an endless chain of transitions")
        super().defer(context, to)


@conjunction("fsm.unknown-target")
class ErrorCountWrapsToSilence(Machine):
    """Unknown names are counted in a byte, and throw only where the count is above 0."""

    errors = 0

    def move(self, context, to):
        if not self.knows(to):
            self.errors = (self.errors + 1) % 256
            if not self.errors:
                return
        super().move(context, to)
