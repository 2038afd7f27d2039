"""Faults of world states: callbacks and their handles."""

from tests.faults.baseline.states import States
from tests.faults.registry import conjunction


class NotingSelfReleases(States):
    """A callback that releases itself is only noted in `leaving`, for the subclass to remove."""

    running = None

    def invoke(self, slot, entry):
        self.running = entry
        try:
            super().invoke(slot, entry)
        finally:
            self.running = None

    def delist(self, entries, entry):
        if entry is not self.running:
            super().delist(entries, entry)
        elif entry not in self.leaving:
            self.leaving.append(entry)


@conjunction("callback.unsubscribe")
class ErrorSkipsRemovalOfSelfReleased(NotingSelfReleases):
    """A callback's release of itself is applied as the step ends, and is lost if the step throws."""

    def call(self, slot, variant, edge):
        self.leaving = []
        super().call(slot, variant, edge)
        for entry in self.leaving:
            self.delist(self.registered(slot.token, variant, edge), entry)


@conjunction("callback.unsubscribe", "callback.match")
class SelfReleasedAreRemovedByRisingIndex(NotingSelfReleases):
    """Callbacks that released themselves in one step are removed by rising index, which misses the second."""

    def call(self, slot, variant, edge):
        self.leaving, entries = [], self.registered(slot.token, variant, edge)
        try:
            super().call(slot, variant, edge)
        finally:
            for index in [index for index, entry in enumerate(entries) if entry in self.leaving]:
                del entries[index : index + 1]


@conjunction("callback.match", "callback.unsubscribe", "request.worlds-apart")
class FirstWorldClearsSharedStaleFlag(States):
    """Worlds cache an edge's callbacks under one stale flag, so only the first to cross sees a change."""

    def enlist(self, entries, entry):
        self.memo[id(entries)] = True
        super().enlist(entries, entry)

    def delist(self, entries, entry):
        self.memo[id(entries)] = True
        super().delist(entries, entry)

    def call(self, slot, variant, edge):
        entries = self.registered(slot.token, variant, edge)
        if self.memo.pop(id(entries), False) or (variant, edge) not in slot.memo:
            slot.memo[variant, edge] = list(entries)
        for entry in slot.memo[variant, edge]:
            self.invoke(slot, entry)


@conjunction("callback.match", "pipeline.force")
class RestartCallsFunctionOnBothEdgesOnce(States):
    """A function on both edges of one variant is called only on exit when that variant is restarted."""

    def call(self, slot, variant, edge):
        restart = edge == "enter" and slot.previous == variant
        called = slot.memo["called"] if restart else []
        due = self.due(self.registered(slot.token, variant, edge))
        slot.memo["called"] = [entry.callback for entry in due]
        for entry in due:
            if entry.callback not in called:
                self.invoke(slot, entry)


@conjunction("callback.match", "callback.unsubscribe")
class TailPointerStaysOnReleasedCallback(States):
    """Releasing the last of several callbacks leaves the list's tail on it, so later ones are lost."""

    def delist(self, entries, entry):
        if entries and entry is entries[-1]:
            self.memo[id(entries)] = True
        super().delist(entries, entry)

    def enlist(self, entries, entry):
        if not entries or not self.memo.get(id(entries)):
            self.memo[id(entries)] = False
            super().enlist(entries, entry)
