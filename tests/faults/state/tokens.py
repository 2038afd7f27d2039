"""Faults in defining a token, and in the handling of its names."""

import unicodedata
from dataclasses import replace
from itertools import pairwise

from tests.faults.baseline.states import States
from tests.faults.quirks import INHERITED, in_key_order, loosely
from tests.faults.registry import conjunction, fault


@fault("define.token", "request.initial")
class DefaultIsLastVariant(States):
    """The default is the last variant."""

    def make_token(self, name, variants):
        return replace(super().make_token(name, variants), default=variants[-1])


@fault("define.token", "scope.marker")
class IndicesFromOne(States):
    """Indices start at 1, as in Lua."""

    def make_token(self, name, variants):
        indices = {each: index for index, each in enumerate(variants, 1)}
        return replace(super().make_token(name, variants), indices=indices)


@fault("define.token")
class VariantsSorted(States):
    """The token lists its variants alphabetically."""

    def make_token(self, name, variants):
        return replace(super().make_token(name, variants), variants=sorted(variants))


@fault("define.token")
class OneVariantRefused(States):
    """A token needs two variants."""

    def has_repeat(self, variants):
        return len(variants) == 1 or super().has_repeat(variants)


@conjunction("define.token", "define.any-text")
class NumericVariantsListedFirst(States):
    """The variants are read back from an object's keys, so those that look like integers come first."""

    def make_token(self, name, variants):
        return replace(super().make_token(name, variants), variants=in_key_order(variants))


@fault("define.duplicate-name")
class RedefinitionAccepted(States):
    """A second definition replaces the first."""

    def is_taken(self, name):
        return False


@conjunction("define.duplicate-name")
class IdenticalRedefinitionAccepted(States):
    """For hot reloading, a second definition with the very same variants gives the first token."""

    def define(self, name, variants):
        known = self.tokens.get(name)
        return known if known and known.variants == variants else super().define(name, variants)


@conjunction("define.duplicate-name")
class RedefinitionResetsWorlds(States):
    """Installed worlds hear of a definition before its name is refused, and go back to the default."""

    def check_name(self, name, variants):
        if name in self.tokens:
            self.announce(self.tokens[name])
        super().check_name(name, variants)


@conjunction("define.duplicate-name", "callback.match")
class RedefinitionEmptiesCallbacks(States):
    """A refused definition has already made new, empty callback lists for its variants."""

    def check_name(self, name, variants):
        for key in [key for key in self.callbacks if key[0] == name and key[1] in variants]:
            del self.callbacks[key]
        super().check_name(name, variants)


@conjunction("define.duplicate-name", "pipeline.token-order", "pipeline.cross-token")
class RedefinitionMovesTokenLast(States):
    """A refused definition moves the first token to the end of the registry, for worlds installed later."""

    def check_name(self, name, variants):
        if name in self.tokens:
            self.tokens[name] = self.tokens.pop(name)
        super().check_name(name, variants)


@fault("define.needs-variants")
class NoVariantsAccepted(States):
    """An empty list gets a placeholder variant."""

    def define(self, name, variants):
        return super().define(name, variants or ["default"])


@fault("define.needs-variants")
class RepeatedVariantsMerged(States):
    """Repeated variants are merged in silence."""

    def define(self, name, variants):
        return super().define(name, list(dict.fromkeys(variants)))


@conjunction("define.needs-variants")
class OnlyAdjacentRepeatsSeen(States):
    """Repeats are found by `dedup` on an unsorted list."""

    def has_repeat(self, variants):
        return any(first == second for first, second in pairwise(variants))


@conjunction("define.needs-variants")
class RepeatOfDefaultMissed(States):
    """The test for a repeat is `if (index[variant])`, and the default's index is 0."""

    def has_repeat(self, variants):
        return super().has_repeat(variants[1:])


@conjunction("define.needs-variants")
class RepeatsSoughtInFixedBuffer(States):
    """The variants seen so far are kept in a buffer of 64, so a repeat of a later one passes."""

    def has_repeat(self, variants):
        return any(variants.count(each) > 1 for each in variants[:64])


@fault("define.any-text")
class TokenNamesFoldCase(States):
    """The registry ignores case."""

    def is_taken(self, name):
        return name.lower() in map(str.lower, self.tokens)


@fault("define.any-text", "define.token")
class InheritedTokenNameTaken(States):
    """The registry is a plain object, so `constructor` seems to be defined."""

    def is_taken(self, name):
        return name in INHERITED or super().is_taken(name)


@fault("define.any-text", "pipeline.flip", "pipeline.clear")
class EmptyVariantIsNoRequest(States):
    """A request for the empty variant is falsy, and never served."""

    def serve(self, slot):
        if slot.request and slot.request.variant:
            super().serve(slot)


@conjunction("define.any-text", "pipeline.flip")
class EmptyPreviousReadsAsCurrent(States):
    """The previous variant is read as `previous || current`."""

    def previous(self, world, token):
        return super().previous(world, token) or self.current(world, token)


@conjunction("define.any-text", "scope.exit", "scope.enter")
class ScopeToProtoThrows(States):
    """Scoping to a variant named `__proto__` throws, as in the original engine."""

    def scope(self, world, entity, token, variant, edge):
        if variant == "__proto__":
            raise TypeError("the index is not a number")
        super().scope(world, entity, token, variant, edge)


@conjunction("define.any-text", "pipeline.flip")
class SameStateIgnoresCase(States):
    """Step 2 compares without regard to case."""

    def is_same_state(self, slot, request):
        return request.variant.lower() == slot.current.lower() and not request.force


@conjunction("define.any-text", "pipeline.flip")
class SameStateComparesNumbers(States):
    """Step 2 compares loosely, so `1`, `01` and `1.0` are one variant."""

    def is_same_state(self, slot, request):
        return loosely(request.variant) == loosely(slot.current) and not request.force


@conjunction("define.any-text", "define.token")
class VariantsComparedByCulture(States):
    """A culture-aware comparison takes the composed and decomposed forms of a letter for a repeat."""

    def has_repeat(self, variants):
        return super().has_repeat([unicodedata.normalize("NFC", each) for each in variants])


@conjunction("define.any-text", "error.invalid-variant", "pipeline.flip")
class RequestedVariantTrimmed(States):
    """Spaces around a requested variant are trimmed."""

    def request(self, world, token, variant, force):
        return super().request(world, token, variant.strip(), force)
