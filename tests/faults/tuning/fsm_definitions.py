"""Faults of the FSM: definitions, names and time."""

import json

from tests.faults.baseline.machine import Machine
from tests.faults.registry import conjunction


@conjunction("fsm.build-unknown")
class ReusedGuardIsNotChecked(Machine):
    """Names are checked as a guard function is first seen, so a second transition with it goes unchecked."""

    def check_guard(self, guard):
        if guard.when not in self.memo:
            self.memo[guard.when] = True
            super().check_guard(guard)


@conjunction("fsm.snapshot", "fsm.any-text")
class SnapshotLeavesBackslashUnescaped(Machine):
    """The snapshot's JSON writer escapes quotes but not backslashes in the state's name."""

    def snapshot(self):
        escaped = self.current.replace('"', '\\"')
        return super().snapshot() | {"current": json.loads(f'"{escaped}"', strict=False)}


@conjunction("fsm.unknown-target", "fsm.any-text")
class BinarySearchAcceptsAPrefix(Machine):
    """Above 16 states a binary search compares only the target's length, and so accepts a prefix."""

    def move(self, context, to):
        if len(self.states) > 16:
            to = min((name for name in self.states if name.startswith(to)), default=to)
        super().move(context, to)


@conjunction("fsm.go-in-enter", "fsm.any-text")
class WaitingTargetZeroCountsAsNone(Machine):
    """A waiting target is tested for truth as PHP and Perl do it, so one named "0" is never taken."""

    def drain(self):
        while self.waiting:
            context, to = self.waiting.pop(0)
            if to not in ("", "0"):
                self.take(context, to)


@conjunction("fsm.machines-apart", "fsm.guards-from", "fsm.guards-in-order")
class GuardListBufferKeptInDefinition(Machine):
    """The guards that apply are listed in the definition, so a guard that updates a twin swaps the list."""

    def candidates(self):
        shared = self.definition.memo.setdefault("candidates", [])
        shared[:] = super().candidates()
        return shared


@conjunction("fsm.guards-from", "fsm.guards-in-order")
class GuardSlicesShareSpareCapacity(Machine):
    """Each state's guards are appended to the leading wildcards, into one slice's spare room."""

    def candidates(self):
        found = super().candidates()
        shared = [guard for guard in self.guards if guard.source == "*"]
        if not shared or self.guards[: len(shared)] != shared:
            return found
        capacity, array = 1 << (len(shared) - 1).bit_length(), list(shared)
        for state in self.states:
            own = [guard for guard in self.guards if guard.source == state]
            if len(shared) + len(own) <= capacity:
                array[len(shared) : len(shared) + len(own)] = own
        return array[: len(found)] if len(found) <= capacity else found


@conjunction("fsm.update-once", "fsm.machines-apart")
class UpdateHooksAreCachedAcrossDefinitions(Machine):
    """An `update` hook is looked up once for all definitions that have the same state names."""

    def tick(self, context, dt):
        function = self.states[self.current].update
        if function is None:
            return None
        return self.module.setdefault((tuple(self.states), self.current), function)(context, self.time, dt)


@conjunction("fsm.go-current", "fsm.time")
class GoDiscardsTimeThatIsNotYetAdded(Machine):
    """A state without hooks adds up its time when asked, and a `go` to that state drops what is owed."""

    owed = 0.0

    def advance(self, dt):
        super().advance(dt)
        self.owed = 0.0 if any(self.states[self.current]) or self.candidates() else self.owed + dt

    def read(self):
        self.owed = 0.0
        return super().read()

    def snapshot(self):
        self.owed = 0.0
        return super().snapshot()

    def go(self, context, to):
        self.check(to)
        self.time, self.owed = self.time - self.owed, 0.0
        super().go(context, to)


@conjunction("fsm.wildcard")
class QuietStateFallsAsleepDespiteWildcards(Machine):
    """A state with no `update` and no guard of its own sleeps after 60 updates, and asks no wildcard."""

    def poll(self, context):
        self.memo[self.moves] = updates = self.memo.get(self.moves, 0) + 1
        own = any(guard.source == self.current for guard in self.guards)
        if updates <= 60 or own or self.states[self.current].update:
            super().poll(context)
