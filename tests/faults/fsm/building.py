"""Faults in building, starting and reading a machine."""

from tests.faults.baseline.machine import Machine
from tests.faults.quirks import INHERITED, in_key_order, loosely
from tests.faults.registry import conjunction, fault


@fault("fsm.build")
class BuildEntersInitial(Machine):
    """Building calls the initial state's `enter`."""

    def validate(self):
        super().validate()
        self.hook("enter", None, None)


@fault("fsm.build", "fsm.snapshot")
class RunningBeforeStart(Machine):
    """A machine is running as soon as it is built."""

    running = True


@fault("fsm.build")
class HooklessStateRefused(Machine):
    """A state without any hook is refused."""

    def validate(self):
        super().validate()
        if not all(map(any, self.states.values())):
            raise ValueError("a state has no hooks")


@fault("fsm.build-unknown")
class UnknownInitialAccepted(Machine):
    """The initial state is not checked."""

    def check_initial(self):
        pass


@fault("fsm.build-unknown")
class UnknownSourceAccepted(Machine):
    """A guard's `from` is not checked."""

    def check_guard(self, guard):
        self.check(guard.to)


@conjunction("fsm.build-unknown")
class WildcardTargetAccepted(Machine):
    """One check serves `from` and `to`, so `*` passes as a target."""

    def check_guard(self, guard):
        super().check_guard(guard._replace(to=self.current) if guard.to == "*" else guard)


@conjunction("fsm.build-unknown")
class WildcardGuardUnchecked(Machine):
    """A guard from `*` skips the check of its target too."""

    def check_guard(self, guard):
        if guard.source != "*":
            super().check_guard(guard)


@conjunction("fsm.build-unknown")
class OnlyFirstGuardOfStateChecked(Machine):
    """A guard is checked only as the list for its `from` is made."""

    def check_guard(self, guard):
        if self.memo.setdefault(guard.source, guard) is guard:
            super().check_guard(guard)


@fault("fsm.unknown-target", "fsm.build-unknown", "fsm.any-text")
class InheritedNameIsState(Machine):
    """The states are a plain object, so `constructor` always seems to be one."""

    def knows(self, name):
        return name in INHERITED or super().knows(name)


@fault("fsm.any-text", "fsm.go")
class StateNamesFoldCase(Machine):
    """A target that differs from the current state only in case is taken for it."""

    def is_current(self, name):
        return name.lower() == self.current.lower()


@conjunction("fsm.any-text", "fsm.update-requests")
class ReturnedZeroIsFalsy(Machine):
    """The name `0` returned by `update` is taken for no request."""

    def tick(self, context, dt):
        target = super().tick(context, dt)
        return None if target == "0" else target


@conjunction("fsm.any-text", "fsm.is")
class IsComparesLoosely(Machine):
    """`is` takes `1`, `01` and `1.0` for one state."""

    def is_in(self, name):
        return loosely(name) == loosely(self.current)


@conjunction("fsm.any-text", "fsm.start")
class NumericStateBecomesInitial(Machine):
    """The initial state's index is from the declared order, but the table is in an object's key order."""

    def start(self, context):
        self.current = in_key_order(self.states)[list(self.states).index(self.current)]
        super().start(context)


@fault("fsm.start")
class StartsInFirstDeclared(Machine):
    """The machine starts in the first state declared."""

    def start(self, context):
        self.current = next(iter(self.states))
        super().start(context)


@fault("fsm.start", "fsm.one-step")
class StartAsksGuards(Machine):
    """`start` asks the guards."""

    def start(self, context):
        super().start(context)
        self.poll(context)


@fault("fsm.is")
class IsTrueForVisited(Machine):
    """`is` stays true for a state that has been left."""

    def flip(self, to):
        self.memo[self.current] = True
        super().flip(to)

    def is_in(self, name):
        return name in self.memo or super().is_in(name)


@conjunction("fsm.is", "fsm.any-text")
class IsMatchesPrefix(Machine):
    """`is` matches a prefix, as for nested states."""

    def is_in(self, name):
        return self.current.startswith(name)


@conjunction("fsm.is")
class IsUsesMaskOf32(Machine):
    """`is` tests a bit, and the shift wraps at 32."""

    def is_in(self, name):
        names = list(self.states)
        return name in names and (names.index(name) - names.index(self.current)) % 32 == 0


@conjunction("fsm.is", "fsm.hook-order")
class IsFalseDuringTransition(Machine):
    """`is` is false for every state while `exit` or `enter` runs."""

    def is_in(self, name):
        return not self.busy and super().is_in(name)


@fault("fsm.snapshot")
class SnapshotKeyMisnamed(Machine):
    """The snapshot has `time` for `timeInState`."""

    def snapshot(self):
        return {"running": self.running, "current": self.current, "time": self.time}


@conjunction("fsm.snapshot")
class SnapshotCachedUntilUpdate(Machine):
    """The snapshot is cached, and `go` does not drop it."""

    def snapshot(self):
        return self.memo.setdefault(self.running, super().snapshot())

    def advance(self, dt):
        self.memo.clear()
        super().advance(dt)

    def update(self, context, dt):
        super().update(context, dt)
        self.memo.clear()


@conjunction("fsm.snapshot")
class SnapshotRoundsTime(Machine):
    """The snapshot rounds the time to milliseconds."""

    def snapshot(self):
        return {**super().snapshot(), "timeInState": round(self.time, 3)}


@conjunction("fsm.snapshot", "fsm.start")
class RunningOnlyAfterFirstEnter(Machine):
    """`running` is set by the call of a hook, so a machine that has called none is not running."""

    def hook(self, role, context, argument):
        self.memo["called"] = self.memo.get("called") or bool(getattr(self.states[self.current], role))
        return super().hook(role, context, argument)

    def snapshot(self):
        return {**super().snapshot(), "running": self.memo.get("called", False)}
