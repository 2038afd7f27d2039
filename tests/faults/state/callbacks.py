"""Faults in callbacks and labels."""

from tests.faults.baseline.states import States
from tests.faults.quirks import live
from tests.faults.registry import conjunction, fault


@fault("callback.match")
class OnlyFirstCallbackRuns(States):
    """Only the first callback of a variant and edge runs."""

    def due(self, entries):
        return entries[:1]


@fault("callback.match")
class CallbackGetsNoWorld(States):
    """Callbacks are not given the world."""

    def invoke(self, slot, entry):
        entry.callback(None)


@fault("callback.match", "callback.no-alias", "pipeline.order")
class ExitCallbacksOfNewVariant(States):
    """Step 5 looks up the current variant, which is already the new one."""

    def call(self, slot, variant, edge):
        super().call(slot, slot.current, edge)


@conjunction("callback.match")
class CallbacksBeforeInstallLost(States):
    """The first install makes the callback table afresh."""

    def install(self, world):
        if not self.memo:
            self.memo["made"], self.callbacks = True, {}
        return super().install(world)


@conjunction("callback.match", "callback.unsubscribe")
class SelfReleaseSkipsNextCallback(States):
    """The list is walked in place, so a callback that releases itself gets its neighbour skipped."""

    def due(self, entries):
        return live(entries)


@conjunction("callback.match")
class CallbackCacheMissesAdditions(States):
    """The list is cached at the first call, and only a release refreshes it."""

    def due(self, entries):
        return self.memo.setdefault(id(entries), list(entries))

    def delist(self, entries, entry):
        self.memo.pop(id(entries), None)
        super().delist(entries, entry)


@conjunction("callback.unsubscribe", "callback.match")
class CallbackCacheCheckedByLength(States):
    """The cached list is refreshed when the length differs, so a release with an addition goes unseen."""

    def due(self, entries):
        if len(self.memo.get(id(entries), ())) != len(entries):
            self.memo[id(entries)] = list(entries)
        return self.memo.get(id(entries), ())


@conjunction("callback.match")
class CallbackCountInByte(States):
    """The number of callbacks is held in a byte."""

    def due(self, entries):
        return entries[: len(entries) % 256]


@conjunction("callback.match")
class NinthCallbackLostOnGrowth(States):
    """The callback that makes the inline buffer of eight spill to the heap is not called."""

    def due(self, entries):
        return entries[:8] + entries[9:]


@conjunction("callback.match")
class SharedFunctionRunsOnceATransition(States):
    """A function that is both the old variant's exit callback and the new one's enter callback runs once."""

    def effects(self, slot, old, new):
        self.exits = [entry.callback for entry in self.registered(slot.token, old, "exit")]
        super().effects(slot, old, new)

    def call(self, slot, variant, edge):
        for entry in self.due(self.registered(slot.token, variant, edge)):
            if edge == "exit" or entry.callback not in self.exits:
                self.invoke(slot, entry)


@conjunction("callback.match", "callback.unsubscribe")
class EmptiedListDetached(States):
    """Releasing the last callback drops the list, but additions still go to the dropped one."""

    def delist(self, entries, entry):
        if entries == [entry]:
            self.memo[id(entries)] = True
        super().delist(entries, entry)

    def due(self, entries):
        return [] if id(entries) in self.memo else list(entries)


@fault("callback.no-alias", "callback.match")
class CallbacksKeyedWithoutToken(States):
    """Callbacks are keyed by variant and edge alone."""

    def key(self, token, variant, edge):
        return variant, edge


@conjunction("callback.no-alias", "callback.match", "define.any-text")
class CallbackKeyJoinedByColon(States):
    """The key is the token, variant and edge joined by colons."""

    def key(self, token, variant, edge):
        return f"{token.name}:{variant}:{edge}"


@conjunction("callback.no-alias", "callback.match", "define.any-text")
class CallbackKeyConcatenated(States):
    """The key is the token and variant with nothing between them."""

    def key(self, token, variant, edge):
        return edge + token.name + variant


@conjunction("callback.no-alias", "callback.labels", "callback.match", "define.any-text")
class CallbacksKeyedByOddLabel(States):
    """The key is the label, whose separator is one that nobody would guess."""

    def label(self, token, variant, edge):
        return f"{token.name}~@{edge}@~{variant}"

    key = label


@conjunction("callback.no-alias", "callback.match")
class CallbackKeyPackedInBits(States):
    """The key gives the variant's index eight bits, so index 256 spills into the next token."""

    def key(self, token, variant, edge):
        return (token.number << 8) + token.indices[variant], edge


@conjunction("callback.no-alias", "callback.match")
class CallbackKeyJoinsNumbers(States):
    """The key is the digits of the token's number and the variant's index, so 1 and 11 meet 11 and 1."""

    def key(self, token, variant, edge):
        return f"{token.number}{token.indices[variant]}{edge}"


@conjunction("callback.no-alias", "define.any-text", "callback.match")
class CallbackKeyIsAscii(States):
    """The key is marshalled as ASCII, with `?` for any other character."""

    def key(self, token, variant, edge):
        return token.name.encode("ascii", "replace"), variant.encode("ascii", "replace"), edge


@conjunction("callback.no-alias", "define.any-text", "callback.match")
class CallbackKeyTruncated(States):
    """The key holds 32 bytes of each name."""

    def key(self, token, variant, edge):
        return token.name.encode()[:32], variant.encode()[:32], edge


@fault("callback.unsubscribe")
class ReleaseDoesNothing(States):
    """A released callback is still called."""

    def delist(self, entries, entry):
        pass


@fault("callback.unsubscribe", "callback.match")
class ReleaseRemovesAll(States):
    """A release empties the whole list."""

    def delist(self, entries, entry):
        entries.clear()


@conjunction("callback.unsubscribe", "callback.match")
class ReleaseByStaleIndex(States):
    """A handle keeps its position, which an earlier release has shifted."""

    def enlist(self, entries, entry):
        self.memo[entry] = len(entries)
        super().enlist(entries, entry)

    def delist(self, entries, entry):
        if (at := self.memo.pop(entry, None)) is not None:
            del entries[at : at + 1]


@conjunction("callback.match", "callback.unsubscribe")
class CallbackIdFromCount(States):
    """A registration's id is the length of the list, so after a release a new one overwrites an old one."""

    def enlist(self, entries, entry):
        self.memo[entry] = number = len(entries)
        entries[:] = [*(each for each in entries if self.memo[each] != number), entry]


@conjunction("callback.unsubscribe", "callback.match")
class ReleaseLeavesHole(States):
    """A release leaves `nil` in the list, and `ipairs` stops there."""

    def delist(self, entries, entry):
        entry.callback = None

    def due(self, entries):
        return entries[: [*(entry.callback for entry in entries), None].index(None)]


@conjunction("callback.unsubscribe")
class ReleaseDuringCallUndone(States):
    """The list is taken out while it is called and put back after, which undoes a release made meanwhile."""

    def call(self, slot, variant, edge):
        entries = self.registered(slot.token, variant, edge)
        taken = list(entries)
        super().call(slot, variant, edge)
        entries[:] = dict.fromkeys(taken + entries)


@fault("callback.labels")
class LabelOmitsEdge(States):
    """The labels of both edges are the same."""

    def label(self, token, variant, edge):
        return super().label(token, variant, "")


@fault("callback.labels")
class LabelIsFreshEachTime(States):
    """Each label has a serial number."""

    serial = 0

    def label(self, token, variant, edge):
        self.serial += 1
        return f"{super().label(token, variant, edge)}#{self.serial}"


@conjunction("callback.labels", "define.any-text")
class LabelJoinedByDot(States):
    """A label is its parts joined by dots."""

    def label(self, token, variant, edge):
        return f"{edge}.{token.name}.{variant}"


@conjunction("callback.labels", "define.any-text")
class LabelEscapesAllButTheEscape(States):
    """A label escapes its separator, but not the backslash that does so."""

    def label(self, token, variant, edge):
        return "/".join(part.replace("/", "\\/") for part in (edge, token.name, variant))
