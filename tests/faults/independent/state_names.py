"""Faults of world states: names and definitions."""

import re
import unicodedata

from tests.faults.baseline.states import States
from tests.faults.registry import conjunction


def collated(text):
    return "".join(each for each in unicodedata.normalize("NFC", text) if unicodedata.category(each) != "Cf")


def coerced(text):
    return float(text) if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?(e[0-9]+)?", text) else text


@conjunction("define.any-text", "error.invalid-variant")
class RequestFindsVariantByCollation(States):
    """A request takes the first variant that is equal apart from composition and invisible characters."""

    def request(self, world, token, variant, force):
        wanted = collated(variant)
        found = next((each for each in token.variants if collated(each) == wanted), variant)
        return super().request(world, token, found, force)


@conjunction("define.any-text", "pipeline.flip")
class SameStateCheckCoercesNumerals(States):
    """Step 2 compares numerals by value, so an unforced move from "1.1" to "1.10" is dropped."""

    def is_same_state(self, slot, request):
        return coerced(request.variant) == coerced(slot.current) and not request.force


@conjunction("callback.labels")
class LabelLeavesBackslashUnescaped(States):
    """A label escapes the colons in names but not the backslashes, so two edges can share one."""

    def label(self, token, variant, edge):
        return ":".join(part.replace(":", "\\:") for part in (edge, token.name, variant))


@conjunction("scope.others-survive", "scope.one-marker", "define.any-text")
class ComponentNamesKeep63Bytes(States):
    """Component names are cut to 63 bytes, so long token names that begin alike share a marker."""

    def component(self, token):
        return super().component(token).encode()[:63]

    def marker(self, world, entity, component):
        return super().marker(world, entity, component.encode()[:63])


@conjunction("pipeline.token-order", "define.duplicate-name")
class RefusedRivalSendsTokenToTheBack(States):
    """Defining a name again is refused, but moves the first token to the end of the order."""

    def check_name(self, name, variants):
        if self.is_taken(name):
            token = self.tokens[name] = self.tokens.pop(name)
            for world in self.worlds:
                world.slots[token] = world.slots.pop(token)
        super().check_name(name, variants)


@conjunction("error.invalid-variant", "define.any-text")
class UnknownVariantIsUsedAsFormatString(States):
    """An unknown variant becomes part of a format string, so one with a brace throws."""

    def invalid(self, slot, request):
        result = super().invalid(slot, request)
        result.error.hint = ("{name} has no variant " + request.variant).format(name=slot.token.name)
        return result
