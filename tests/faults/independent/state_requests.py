"""Faults of world states: requests, and the pass over the tokens."""

from tests.faults.baseline.states import States
from tests.faults.registry import conjunction


@conjunction("pipeline.clear", "error.invalid-variant")
class RefusedCallbackRequestPreventsClearing(States):
    """A callback's refused request counts as a new one, so the served request stays pending."""

    def flip(self, slot, new):
        slot.memo["asked"] = False
        super().flip(slot, new)

    def invalid(self, slot, request):
        slot.memo["asked"] = True
        return super().invalid(slot, request)

    def clear(self, slot, served):
        if not slot.memo["asked"]:
            super().clear(slot, served)


@conjunction("request.worlds-apart", "pipeline.clear")
class RequestSerialLivesOnTheToken(States):
    """Step 8 checks a counter on the token, so a callback's request in another world prevents it."""

    def store(self, slot, request):
        self.memo[slot.token] = self.memo.get(slot.token, 0) + 1
        super().store(slot, request)

    def flip(self, slot, new):
        slot.memo["serial"] = self.memo[slot.token]
        super().flip(slot, new)

    def clear(self, slot, served):
        if slot.memo["serial"] == self.memo[slot.token]:
            slot.request = None


@conjunction("request.last-wins", "pipeline.chained")
class CallbackCannotCallOffChainedMove(States):
    """In a transition, a request to stay does not replace one that a callback has already made."""

    def transit(self, slot, request):
        slot.memo["served"] = request
        super().transit(slot, request)

    def store(self, slot, request):
        chained = self.serving is slot and slot.request is not slot.memo["served"]
        if not (chained and self.is_same_state(slot, request)):
            super().store(slot, request)


@conjunction("pipeline.cross-token")
class ErrorUnmarksTokensAlreadyPassed(States):
    """After an error only the rest of the pass stays marked, so a request for an earlier token hangs."""

    def store(self, slot, request):
        slot.memo["unmarked"] = False
        super().store(slot, request)

    def serve(self, slot):
        if slot.memo.get("unmarked"):
            return
        try:
            super().serve(slot)
        except Exception:
            for other in slot.world.slots.values():
                if other.token.number < slot.token.number:
                    other.memo["unmarked"] = True
            raise


@conjunction("pipeline.token-order", "pipeline.cross-token")
class WokenTokenJoinsEndOfWorkList(States):
    """A later token that a callback asks for is served after all that were waiting as the pass began."""

    def in_order(self, world):
        work, done = [slot for slot in world.slots.values() if slot.request], 0
        while done < len(work):
            slot = work[done]
            done += 1
            yield slot
            later = [each for each in world.slots.values() if each.token.number > slot.token.number]
            work += [each for each in later if each.request and each not in work]


@conjunction("pipeline.token-order", "pipeline.flip")
class PendingBitsWrapAt64Tokens(States):
    """Tokens 64 apart share a pending bit, so serving the first hides a request for the second."""

    def bits(self, slot):
        return slot.world.memo.setdefault("bits", set())

    def store(self, slot, request):
        self.bits(slot).add(slot.token.number % 64)
        super().store(slot, request)

    def serve(self, slot):
        bit = slot.token.number % 64
        if slot.request and bit in self.bits(slot):
            super().serve(slot)
            if not slot.request:
                self.bits(slot).discard(bit)


@conjunction("pipeline.flip")
class OncePerFrameStampIsOneByte(States):
    """A request waits a frame too long when it falls due a multiple of 256 frames after a transition."""

    def transit(self, slot, request):
        stamp = slot.world.frames % 256
        if slot.memo.get("stamp") != stamp:
            slot.memo["stamp"] = stamp
            super().transit(slot, request)


@conjunction("request.worlds-apart")
class PreviousComesFromRunningTransition(States):
    """A callback that reads its own token's previous variant in another world gets its own world's."""

    def previous(self, world, token):
        if self.serving and self.serving.token is token and world.installed:
            return self.serving.previous
        return super().previous(world, token)


@conjunction("pipeline.token-order", "throw.later-tokens")
class PassAfterErrorStartsAtFailedToken(States):
    """The frame after an error begins at the token that failed, and serves the earlier ones last."""

    def transit(self, slot, request):
        slot.world.memo["cursor"] = slot.token.number
        super().transit(slot, request)
        del slot.world.memo["cursor"]

    def in_order(self, world):
        cursor, earlier = world.memo.pop("cursor", 0), []
        for slot in super().in_order(world):
            if slot.token.number < cursor:
                earlier.append(slot)
            else:
                yield slot
        yield from earlier
