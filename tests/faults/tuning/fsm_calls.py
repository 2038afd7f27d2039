"""Faults of the FSM: listeners, and calls between machines."""

from tests.faults.baseline.machine import Machine
from tests.faults.registry import conjunction


@conjunction("fsm.on-change-unsubscribe")
class ReleaseBeforeStartIsLost(Machine):
    """Listeners are connected at `start`, and a release before it finds nothing to disconnect."""

    def unlisten(self, entry):
        if self.running:
            super().unlisten(entry)


@conjunction("fsm.on-change", "fsm.any-text")
class ChangeEventsCachedByJoinedNames(Machine):
    """Events are cached under from_to, so "a_b" to "c" and "a" to "b_c" are heard as the same change."""

    def notify(self, context, source, to):
        super().notify(context, *self.memo.setdefault(f"{source}_{to}", (source, to)))


@conjunction("fsm.machines-apart", "fsm.on-change")
class TwoPooledChangeRecords(Machine):
    """Changes alternate between two global records, so a hook that makes two more overwrites its own."""

    def steps(self, context, source, to):
        records = self.module.setdefault("records", [[], []])
        records.reverse()
        self.record = records[0]
        self.record[:] = source, to
        super().steps(context, source, to)

    def notify(self, context, source, to):
        super().notify(context, *self.record)


@conjunction("fsm.machines-apart")
class ErrorLeavesWaitingGoInAPooledQueue(Machine):
    """After an error a queue returns to the pool unemptied, and another machine takes its waiting go."""

    def settle(self):
        if self.waiting:
            self.module["pooled"] = (self, self.waiting)
        super().settle()

    def exclusively(self, action):
        owner, left = self.module.pop("pooled", (self, []))
        if owner is not self:
            self.waiting += [(context, to) for context, to in left if self.knows(to)]
        super().exclusively(action)


@conjunction("fsm.context", "fsm.machines-apart")
class FailedInnerUpdateLeavesItsContext(Machine):
    """A global holds the context, and an update that fails inside another machine's hook leaves its own."""

    def update(self, context, dt):
        outer = self.swap(context)
        super().update(context, dt)
        self.swap(outer)

    def take(self, context, to):
        outer = self.swap(context)
        try:
            super().take(context, to)
        finally:
            self.swap(outer)

    def enter_initial(self, context):
        outer = self.swap(context)
        try:
            super().enter_initial(context)
        finally:
            self.swap(outer)

    def swap(self, context):
        outer, self.module["context"] = self.module.get("context"), context
        return outer

    def hook(self, role, context, argument):
        return super().hook(role, self.module["context"], argument)

    def ask(self, context, guard):
        return super().ask(self.module["context"], guard)


@conjunction("fsm.go-in-enter", "fsm.machines-apart")
class OneMachineAtATimeMayHaveWaitingGo(Machine):
    """A global holds the waiting `go`s of one machine, and those of a machine that it drives replace them."""

    def defer(self, context, to):
        owner = self.module.get("owner", self)
        if owner is not self:
            owner.waiting.clear()
        self.module["owner"] = self
        super().defer(context, to)


@conjunction("fsm.machines-apart", "fsm.go-in-enter")
class FailureFlagDropsWaitingGoOfOthers(Machine):
    """A failed transition sets a global flag that drops every waiting `go`, until that machine moves on."""

    def exclusively(self, action):
        if self.module.get("failed") is self:
            del self.module["failed"]
        try:
            super().exclusively(action)
        except Exception:
            self.module["failed"] = self
            raise

    def drain(self):
        if "failed" not in self.module:
            super().drain()


@conjunction("fsm.is")
class AnswerOfIsOutlivesWaitingGo(Machine):
    """Answers of `is` are cached, and only the first transition of a call drops them."""

    def exclusively(self, action):
        self.moves_before = self.moves
        super().exclusively(action)

    def flip(self, to):
        if self.moves == self.moves_before:
            self.memo.clear()
        super().flip(to)

    def is_in(self, name):
        return self.memo.setdefault(name, super().is_in(name))
