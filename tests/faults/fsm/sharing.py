"""Faults that need a second machine."""

from tests.faults.baseline.machine import Machine
from tests.faults.registry import conjunction, fault


@fault("fsm.machines-apart", "fsm.on-change")
class ListenersAreStatic(Machine):
    """All machines have one list of listeners."""

    def validate(self):
        super().validate()
        self.listeners = self.module.setdefault("listeners", [])


@conjunction("fsm.machines-apart", "fsm.on-change")
class TwinsShareListeners(Machine):
    """The listeners are kept on the definition."""

    def validate(self):
        super().validate()
        self.listeners = self.definition.memo.setdefault("listeners", [])


@conjunction("fsm.machines-apart", "fsm.time", "fsm.time-resets")
class TwinsShareStateTimers(Machine):
    """The time is kept on the definition's state, so twins in the same state share it."""

    @property
    def time(self):
        return self.definition.memo.get(self.current, 0)

    @time.setter
    def time(self, value):
        self.definition.memo[self.current] = value


@conjunction("fsm.machines-apart", "fsm.start")
class TwinStartsWhereFirstIs(Machine):
    """A transition writes to the definition's `initial`, so a twin built later starts there."""

    def flip(self, to):
        self.definition.initial = to
        super().flip(to)


@conjunction("fsm.machines-apart", "fsm.wildcard", "fsm.guards-in-order")
class BuildConsumesWildcards(Machine):
    """Building takes the wildcards out of the definition's list, so a twin has none."""

    def validate(self):
        super().validate()
        self.definition.guards = [guard for guard in self.guards if guard.source != "*"]


@conjunction("fsm.machines-apart", "fsm.guards-from", "fsm.guards-in-order")
class GuardCacheKeyedByStateName(Machine):
    """A static cache of guards is keyed by the state's name, which another definition has too."""

    def candidates(self):
        return self.module.setdefault(self.current, super().candidates())


@conjunction("fsm.machines-apart", "fsm.unknown-target", "fsm.build-unknown")
class StateNamesInternedGlobally(Machine):
    """Names are interned in one table, so another machine's state passes the check."""

    def validate(self):
        self.module.update(self.states)
        super().validate()

    def knows(self, name):
        return name in self.module


@conjunction("fsm.machines-apart", "fsm.go")
class QueueIsStatic(Machine):
    """One queue serves all machines, so a hook's `go` on another machine waits."""

    def move(self, context, to):
        self.check(to)
        outer = self.module.setdefault("outer", self)
        if outer is not self:
            outer.memo.setdefault("errands", []).append((self, context, to))
            return
        try:
            super().move(context, to)
        finally:
            self.module.pop("outer", None)
        for machine, *errand in self.memo.pop("errands", ()):
            machine.move(*errand)


@conjunction("fsm.machines-apart", "fsm.context")
class ContextIsStatic(Machine):
    """The context of the running call is a global, which a hook's call on another machine overwrites."""

    def steps(self, context, source, to):
        self.module["context"] = context
        super().steps(context, source, to)

    def arrive(self, context, source):
        super().arrive(self.module["context"], source)


@conjunction("fsm.machines-apart", "fsm.time")
class InfoObjectIsStatic(Machine):
    """One `info` is filled as an update begins, so a guard sees the time of a machine that `update` drove."""

    def advance(self, dt):
        super().advance(dt)
        self.module["time"] = self.time

    def time_for(self, role):
        return self.module["time"] if role == "guard" else self.time


@conjunction("fsm.machines-apart", "fsm.guards-in-order", "fsm.update-requests")
class MoveCounterIsStatic(Machine):
    """An `update` that moves another machine is taken to have moved its own, which ends the update."""

    @property
    def moves(self):
        return self.module.get("moves", 0)

    @moves.setter
    def moves(self, value):
        self.module["moves"] = value


@conjunction("fsm.machines-apart", "fsm.on-change")
class ListenerScratchIsStatic(Machine):
    """A round copies its listeners to a static list, which a listener that moves another machine empties."""

    def audience(self):
        scratch = self.module.setdefault("scratch", [])
        scratch[:] = self.listeners
        while scratch:
            yield scratch.pop(0)
