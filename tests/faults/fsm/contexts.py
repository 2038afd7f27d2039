"""Faults in the context that hooks and listeners get."""

from copy import copy

from tests.faults.baseline.machine import Machine
from tests.faults.registry import conjunction, fault


@fault("fsm.context")
class ContextCopied(Machine):
    """Hooks get a copy of the context."""

    def hook(self, role, context, argument):
        return super().hook(role, copy(context), argument)


@fault("fsm.context")
class ContextKeptFromStart(Machine):
    """Hooks get the context that `start` was given."""

    def hook(self, role, context, argument):
        return super().hook(role, self.memo.setdefault("context", context), argument)


@conjunction("fsm.context")
class ExitGetsContextOfEntry(Machine):
    """`exit` gets the context with which its state was entered."""

    def arrive(self, context, source):
        self.memo["context"] = context
        super().arrive(context, source)

    def leave(self, context, to):
        super().leave(self.memo.get("context", context), to)


@conjunction("fsm.context", "fsm.on-change")
class ListenerGetsContextOfLastUpdate(Machine):
    """Listeners get the context of the last update, even for a `go`."""

    def update(self, context, dt):
        self.memo["context"] = context
        super().update(context, dt)

    def notify(self, context, source, to):
        super().notify(self.memo.get("context", context), source, to)
