"""Faults that need names of a certain form."""

import re
import unicodedata

from tests.faults.baseline.states import States
from tests.faults.registry import conjunction


@conjunction("define.any-text", "define.token")
class TokenNamesNormalised(States):
    """The registry compares names in composed form, as the strings of Swift do."""

    def is_taken(self, name):
        return unicodedata.normalize("NFC", name) in {unicodedata.normalize("NFC", it) for it in self.tokens}


@conjunction("callback.no-alias", "callback.match")
class CallbackKeyIsSymmetric(States):
    """The key is the exclusive or of two hashes, so a token and a variant can trade names."""

    def key(self, token, variant, edge):
        return frozenset({token.name} ^ {variant}), edge


@conjunction("callback.labels", "define.any-text")
class LabelCollapsesSpaces(States):
    """A label has one space for each run of white space in a variant."""

    def label(self, token, variant, edge):
        return super().label(token, re.sub(r"\s+", " ", variant), edge)


@conjunction("define.any-text", "scope.marker", "scope.one-marker", "scope.others-survive")
class MarkerNameCutAt63Bytes(States):
    """The component's name is printed into a buffer of 64 bytes."""

    def component(self, token):
        return super().component(token).encode()[:63].decode(errors="ignore")


@conjunction("define.any-text", "pipeline.flip")
class SameStateComparesTooFewBytes(States):
    """Step 2 compares as many bytes as there are characters, and so misses the end of a non-ASCII name."""

    def is_same_state(self, slot, request):
        first, second = ((len(it), it.encode()[: len(it)]) for it in (request.variant, slot.current))
        return first == second and not request.force


@conjunction("error.invalid-variant", "define.any-text")
class VariantSoughtInJoinedList(States):
    """A variant is sought between commas in the joined list, so a part of one that has a comma passes."""

    def accepts(self, token, request):
        return f",{request.variant}," in f",{','.join(token.variants)},"


@conjunction("error.invalid-variant", "define.any-text")
class HintUsesVariantAsFormat(States):
    """The refused variant becomes part of a format string, so a percent sign in it throws."""

    def invalid(self, slot, request):
        result = super().invalid(slot, request)
        result.error.hint = ("%s has no variant " + request.variant) % slot.token.name
        return result


@conjunction("define.any-text", "scope.marker", "scope.exit", "scope.enter", "scope.others-survive")
class ScopeToEmptyVariantMeansCurrent(States):
    """The variant of a scope is optional: `variant || current`."""

    def scope(self, world, entity, token, variant, edge):
        super().scope(world, entity, token, variant or self.current(world, token), edge)
