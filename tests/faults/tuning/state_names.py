"""Faults of world states: names and definitions."""

from bisect import bisect_left
from itertools import pairwise

from tests.faults.baseline.states import States
from tests.faults.baseline.world import Request, StateError
from tests.faults.registry import conjunction


@conjunction("define.needs-variants")
class CaselessSortHidesRepeat(States):
    """Repeats are sought among neighbours after a caseless sort, so another case between them hides one."""

    def has_repeat(self, variants):
        return any(first == second for first, second in pairwise(sorted(variants, key=str.casefold)))


@conjunction("define.token", "define.any-text")
class VariantTablesSharedByJoinedText(States):
    """Tokens share one table of variants where their lists read the same when joined by commas."""

    def make_token(self, name, variants):
        return super().make_token(name, self.memo.setdefault(",".join(variants), variants))


@conjunction("define.any-text")
class VariantSearchUsesAnotherOrder(States):
    """Over 8 variants are sorted by UTF-16 unit and searched by code point, which loses some beside emoji."""

    def accepts(self, token, request):
        if len(token.variants) <= 8:
            return super().accepts(token, request)
        table = sorted(token.variants, key=lambda each: each.encode("utf-16-be"))
        at = bisect_left(table, request.variant)
        return table[at : at + 1] == [request.variant]


@conjunction("define.any-text", "pipeline.flip")
class ForceKeptAsTrailingExclamationMark(States):
    """A request is text with "!" for force, so a request for "go!" forces "go" where the token has both."""

    def store(self, slot, request):
        stem = request.variant.removesuffix("!")
        if not request.force and stem != request.variant and stem in slot.token.indices:
            request = Request(stem, True)
        super().store(slot, request)


@conjunction("callback.no-alias", "define.any-text", "callback.match")
class StarVariantHearsEveryVariant(States):
    """Callbacks on a variant named "*" are taken for a wildcard, and run for the token's other variants."""

    def call(self, slot, variant, edge):
        super().call(slot, variant, edge)
        if variant != "*":
            super().call(slot, "*", edge)


@conjunction("callback.labels")
class LabelEscapeIsNotEscaped(States):
    """A label writes ":" in a name as "%3A", and leaves a "%3A" that was already there as it is."""

    def label(self, token, variant, edge):
        return ":".join(part.replace(":", "%3A") for part in (token.name, edge, variant))


@conjunction("define.any-text", "scope.exit")
class EmptyOldVariantMeansNoSweep(States):
    """The exit sweep takes an empty old variant for none, unless it is the default."""

    def sweep(self, slot, variant, edge):
        if edge == "enter" or variant or variant == slot.token.default:
            super().sweep(slot, variant, edge)


@conjunction("pipeline.chained", "define.any-text")
class StepEightTakesEmptyVariantForNone(States):
    """Step 8 tests the new request's variant for truth, and so drops a callback's request for ""."""

    def clear(self, slot, served):
        if slot.request is served or not slot.request.variant:
            slot.request = None


class WatchesEmptyEdges(States):
    """Calls `emptied` when a release takes the last callback off an edge."""

    def subscribe(self, token, variant, edge, callback):
        unsubscribe = super().subscribe(token, variant, edge, callback)
        entries = self.registered(token, variant, edge)

        def release():
            had_some = bool(entries)
            unsubscribe()
            if had_some and not entries:
                self.emptied(token, variant, edge)

        return release

    def emptied(self, token, variant, edge):
        pass


@conjunction("callback.labels", "callback.unsubscribe")
class LabelChangesAfterLastRelease(WatchesEmptyEdges):
    """A label is the id of an edge's record, which is made anew after its last callback is released."""

    def emptied(self, token, variant, edge):
        self.memo[token, variant, edge] = self.memo.get((token, variant, edge), 0) + 1

    def label(self, token, variant, edge):
        return f"{super().label(token, variant, edge)}#{self.memo.get((token, variant, edge), 0)}"


@conjunction("define.duplicate-name")
class RivalWithRepeatedVariantFreesName(States):
    """A definition with a repeated variant gives its name back, even where an older token holds it."""

    def define(self, name, variants):
        try:
            token = super().define(name, variants)
        except StateError:
            if self.has_repeat(variants):
                self.memo[name] = False
            raise
        self.memo[name] = True
        return token

    def is_taken(self, name):
        return self.memo.get(name, False)


@conjunction("error.invalid-variant")
class RejectedIndexTableIsReusedUncleared(States):
    """The index table of a rejected list goes to the next token, which accepts the rejected variants."""

    def check_variants(self, name, variants):
        if self.has_repeat(variants):
            self.memo["table"] = dict.fromkeys(variants, 0)
        super().check_variants(name, variants)

    def make_token(self, name, variants):
        token = super().make_token(name, variants)
        token.indices = self.memo.pop("table", {}) | token.indices
        return token


@conjunction("callback.match")
class EdgePairCachedByJoinedIndices(States):
    """A transition's callback lists are cached under both indices as text: 1 to 11 is also 11 to 1."""

    def effects(self, slot, old, new):
        key = f"{slot.token.indices[old]}{slot.token.indices[new]}"
        cached = slot.memo.setdefault(key, (old, new))
        for variant, listed, edge in zip((old, new), cached, ("exit", "enter"), strict=True):
            self.sweep(slot, variant, edge)
            self.call(slot, listed, edge)
