"""Faults in callbacks and labels."""

from tests.faults.baseline.states import States
from tests.faults.registry import conjunction


class TracksRunningList(States):
    running = None

    def call(self, slot, variant, edge):
        self.running = self.registered(slot.token, variant, edge)
        try:
            super().call(slot, variant, edge)
        finally:
            self.running = None


@conjunction("callback.match")
class EmptiedListPrunedWithItsNewcomer(TracksRunningList):
    """A list that empties during its step is deleted after it, with any callback added in between."""

    emptied = False

    def delist(self, entries, entry):
        super().delist(entries, entry)
        if entries is self.running and not entries:
            self.emptied = True

    def call(self, slot, variant, edge):
        self.emptied = False
        super().call(slot, variant, edge)
        if self.emptied:
            del self.callbacks[self.key(slot.token, variant, edge)]


@conjunction("callback.unsubscribe")
class ErrorForgetsReleasesOfItsStep(TracksRunningList):
    """Releases during a step are applied at its end, which an error never reaches."""

    def delist(self, entries, entry):
        if entries is self.running:
            self.memo["released"].append(entry)
        else:
            super().delist(entries, entry)

    def call(self, slot, variant, edge):
        self.memo["released"] = []
        super().call(slot, variant, edge)
        for entry in self.memo["released"]:
            self.delist(self.registered(slot.token, variant, edge), entry)


@conjunction("callback.match", "callback.no-alias")
class FunctionHasOneEdgePerVariant(States):
    """A variant maps each function to its edge, so adding it on the other edge takes it off the first."""

    def subscribe(self, token, variant, edge, callback):
        other = self.registered(token, variant, "exit" if edge == "enter" else "enter")
        other[:] = [entry for entry in other if entry.callback is not callback]
        return super().subscribe(token, variant, edge, callback)


@conjunction("callback.match", "callback.unsubscribe", "request.worlds-apart")
class FirstWorldConsumesCallbacksChangedFlag(States):
    """Each world caches an edge's callbacks, and the first to refresh clears the flag for all of them."""

    def enlist(self, entries, entry):
        super().enlist(entries, entry)
        self.memo[id(entries)] = "changed"

    def delist(self, entries, entry):
        super().delist(entries, entry)
        self.memo[id(entries)] = "changed"

    def due(self, entries):
        cache, key = self.serving.memo, id(entries)
        if self.memo.pop(key, None) or key not in cache:
            cache[key] = list(entries)
        return cache[key]


@conjunction("callback.labels")
class LabelEscapesColonButNotBackslash(States):
    """Labels escape their separator but not the escape, so names that end in a backslash can collide."""

    def label(self, token, variant, edge):
        return ":".join(part.replace(":", "\\:") for part in (token.name, variant, edge))
