"""Faults of scratch values that outlive a call, or that one machine's call overwrites for another."""

from tests.faults.baseline.machine import Machine
from tests.faults.registry import conjunction


@conjunction("fsm.machines-apart", "fsm.snapshot", "fsm.build")
class RunningKeptOnDefinition(Machine):
    """`running` is a field of the definition, so a twin seems to run once the first has started."""

    def start(self, context):
        self.definition.memo["running"] = True
        super().start(context)

    def snapshot(self):
        return {**super().snapshot(), "running": "running" in self.definition.memo}


@conjunction("fsm.machines-apart", "fsm.snapshot")
class TwinsShareCachedSnapshot(Machine):
    """The snapshot is cached on the definition until either twin changes, so the second gets the first's."""

    def __setattr__(self, name, value):
        super().__setattr__(name, value)
        if name in ("running", "current", "time"):
            self.definition.memo.clear()

    def snapshot(self):
        return dict(self.definition.memo.setdefault("snapshot", super().snapshot()))


@conjunction("fsm.machines-apart", "fsm.hook-order", "fsm.go")
class TargetKeptOnDefinition(Machine):
    """The running transition's target is kept on the definition, and an `exit` that moves a twin sets it."""

    def leave(self, context, to):
        self.definition.memo["target"] = to
        super().leave(context, to)

    def flip(self, to):
        super().flip(self.definition.memo["target"])


@conjunction("fsm.machines-apart", "fsm.time")
class DtIsStatic(Machine):
    """`dt` is a global, added once `update` returns, so a hook that updates another machine changes it."""

    def tick(self, context, dt):
        self.module["dt"], moves = dt, self.moves
        target = super().tick(context, dt)
        if self.moves == moves:
            self.time += self.module["dt"] - dt
        return target


@conjunction("fsm.machines-apart", "fsm.update-requests", "fsm.guards-in-order")
class ReturnedNameIsStatic(Machine):
    """A returned name is left in a global, so an `update` that returns none takes an inner machine's."""

    def tick(self, context, dt):
        self.module["returned"] = None
        target = super().tick(context, dt)
        if target is not None:
            self.module["returned"] = target
        return self.module["returned"]


@conjunction("fsm.machines-apart", "fsm.guards-in-order")
class GuardCursorIsStatic(Machine):
    """The index of the loop over guards is a global, as in Lua without `local`, which a guard can move."""

    def winner(self, context):
        guards, self.module["at"] = self.candidates(), 0
        for _ in guards:
            if self.module["at"] >= len(guards):
                break
            guard = guards[self.module["at"]]
            if self.ask(context, guard):
                return guard
            self.module["at"] += 1
        return None


@conjunction("fsm.machines-apart", "fsm.on-change-unsubscribe", "fsm.on-change")
class HandleReleasesInLastNotifier(Machine):
    """During a round a release goes to the machine that is notifying, whichever the handle belongs to."""

    def notify(self, context, source, to):
        outer, self.module["notifying"] = self.module.get("notifying"), self
        try:
            super().notify(context, source, to)
        finally:
            self.module["notifying"] = outer

    def unlisten(self, entry):
        Machine.unlisten(self.module.get("notifying") or self, entry)


@conjunction("fsm.machines-apart", "fsm.go-in-enter")
class StartOfAnotherEmptiesQueue(Machine):
    """`start` empties a static queue, so an `enter` that calls `go` and starts a machine loses the `go`."""

    def defer(self, context, to):
        self.module["queue"] = self.waiting
        super().defer(context, to)

    def start(self, context):
        self.module.pop("queue", []).clear()
        super().start(context)
