"""Faults of the FSM: listeners and their handles."""

from tests.faults.baseline.machine import Machine
from tests.faults.baseline.world import Registration
from tests.faults.registry import conjunction


@conjunction("fsm.on-change")
class ListenersAreToldWhereNestedGoEnded(Machine):
    """A `go` from `enter` runs at once, and the outer transition is then reported with that `go`'s target."""

    def arrive(self, context, source):
        waiting, self.waiting, self.busy = self.waiting, [], False
        try:
            super().arrive(context, source)
        finally:
            self.waiting, self.busy = waiting, True

    def notify(self, context, source, to):
        super().notify(context, source, self.current)


@conjunction("fsm.machines-apart")
class TwinIsClonedWithListeners(Machine):
    """A second machine is cloned from the definition's first, with the listeners that it has by then."""

    def __init__(self, definition, module):
        super().__init__(definition, module)
        self.listeners = list(definition.memo.setdefault("first", self).listeners)


@conjunction("fsm.on-change-unsubscribe")
class StartDetachesEarlierHandles(Machine):
    """`start` copies the list of listeners, so a handle from before it releases nothing afterwards."""

    def listen(self, listener):
        entries, entry = self.listeners, Registration(listener)
        entries.append(entry)
        return lambda: entry in entries and entries.remove(entry)

    def start(self, context):
        self.listeners = list(self.listeners)
        super().start(context)


@conjunction("fsm.on-change", "fsm.on-change-unsubscribe")
class SelfReleaseFreesListenerSlotTwice(Machine):
    """A listener that releases itself frees its slot twice, so of the next two added one is overwritten."""

    calling = None

    def __init__(self, definition, module):
        super().__init__(definition, module)
        self.slots, self.free = [], []

    def listen(self, listener):
        entry = Registration(listener)
        slot = self.free.pop() if self.free else len(self.slots)
        lost = self.slots[slot : slot + 1]
        self.slots[slot : slot + 1] = [entry]
        self.listeners = [each for each in self.listeners if each not in lost] + [entry]
        return lambda: self.unlisten(entry)

    def unlisten(self, entry):
        if entry in self.listeners:
            self.free += [self.slots.index(entry)] * (2 if entry is self.calling else 1)
        super().unlisten(entry)

    def notify(self, context, source, to):
        try:
            for entry in self.audience():
                self.calling = entry
                entry.callback(source, to, context)
        finally:
            self.calling = None
