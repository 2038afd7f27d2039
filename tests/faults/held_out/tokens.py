"""Faults in tokens, names and errors."""

import re

from tests.faults.baseline.states import States
from tests.faults.registry import conjunction


@conjunction("define.token", "define.any-text")
class VariantListsInternedByJoinedText(States):
    """Tokens share one variant table where their lists read the same when joined by commas."""

    def make_token(self, name, variants):
        return super().make_token(name, self.memo.setdefault(",".join(variants), variants))


@conjunction("define.any-text", "pipeline.flip")
class EqualNumeralsCountAsSameVariant(States):
    """Step 2 compares loosely, as PHP does, so a request for "01" in "1" is taken for one to stay."""

    def is_same_state(self, slot, request):
        names = request.variant, slot.current
        if all(re.fullmatch(r"-?[0-9]+(\.[0-9]+)?(e[0-9]+)?", name) for name in names):
            return float(names[0]) == float(names[1]) and not request.force
        return super().is_same_state(slot, request)


@conjunction("define.duplicate-name", "callback.match")
class RefusedDefinitionEmptiesCallbackLists(States):
    """Callback lists are made before the name is checked, so a rival empties those of shared variants."""

    def define(self, name, variants):
        for variant in variants:
            for edge in ("enter", "exit"):
                self.callbacks[name, variant, edge] = []
        return super().define(name, variants)


@conjunction("error.invalid-variant")
class LastAcceptedVariantSkipsValidation(States):
    """A request that repeats the last accepted variant is not validated, even for another token."""

    def accepts(self, token, request):
        if request.variant != self.memo.get("accepted") and not super().accepts(token, request):
            return False
        self.memo["accepted"] = request.variant
        return True


@conjunction("error.shape")
class HintListsOnlyOtherVariants(States):
    """The hint of `invalid-variant` lists the variants besides the current one, and may so be empty."""

    def invalid(self, slot, request):
        result = super().invalid(slot, request)
        result.error.hint = ", ".join(each for each in slot.token.variants if each != slot.current)
        return result


@conjunction("pipeline.clear", "error.invalid-variant")
class RefusedRequestInCallbackPreventsClearing(States):
    """A callback's request is noted before it is validated, so a refused one keeps the served one pending."""

    def request(self, world, token, variant, force):
        if slot := self.slot(world, token):
            slot.memo["asked"] = True
        return super().request(world, token, variant, force)

    def transit(self, slot, request):
        slot.memo["asked"] = False
        super().transit(slot, request)

    def clear(self, slot, served):
        if not slot.memo["asked"]:
            slot.request = None
