"""Faults in requests, the eight steps and the pass over the tokens."""

from tests.faults.baseline.states import States
from tests.faults.registry import conjunction


@conjunction("pipeline.token-order")
class PassWrapsAroundFromFailedToken(States):
    """The pass's cursor survives an error, so the next frame starts at that token and wraps around."""

    def serve(self, slot):
        slot.world.memo["cursor"] = slot
        super().serve(slot)
        del slot.world.memo["cursor"]

    def in_order(self, world):
        cursor, slots = world.memo.pop("cursor", None), list(world.slots.values())
        if cursor not in slots:
            return super().in_order(world)
        start = slots.index(cursor)
        return slots[start:] + slots[:start]


@conjunction("pipeline.token-order", "pipeline.flip")
class TokensThirtyTwoApartShareRequestBit(States):
    """Requests are flagged in a 32-bit mask, so serving one token hides the request of that 32 later."""

    def bit(self, slot):
        return 1 << slot.token.number % 32

    def store(self, slot, request):
        super().store(slot, request)
        slot.world.memo["mask"] = slot.world.memo.get("mask", 0) | self.bit(slot)

    def serve(self, slot):
        if slot.request and slot.world.memo["mask"] & self.bit(slot):
            super().serve(slot)
            if slot.request is None:
                slot.world.memo["mask"] &= ~self.bit(slot)


@conjunction("request.last-wins", "throw.request-stays")
class FailedCallbacksRequestBeatsNewerOne(States):
    """A callback's request waits in a second buffer, which after an error overwrites a newer request."""

    def store(self, slot, request):
        if self.serving is slot:
            slot.memo["next"] = request
        else:
            super().store(slot, request)

    def pending(self, world, token):
        slot = self.slot(world, token)
        return slot and slot.memo.get("next", slot.request)

    def serve(self, slot):
        slot.request = slot.memo.pop("next", slot.request)
        super().serve(slot)

    def clear(self, slot, served):
        slot.request = slot.memo.pop("next", None)


@conjunction("pipeline.chained")
class OnlyLastCallbackOfStepKeepsRequest(States):
    """Each callback overwrites its step's note of a new request, so a quiet neighbour erases it."""

    def transit(self, slot, request):
        slot.memo["asked"] = {}
        super().transit(slot, request)

    def call(self, slot, variant, edge):
        for entry in self.due(self.registered(slot.token, variant, edge)):
            before = slot.request
            self.invoke(slot, entry)
            slot.memo["asked"][edge] = slot.request is not before

    def clear(self, slot, served):
        if not any(slot.memo["asked"].values()):
            slot.request = None


@conjunction("request.worlds-apart", "pipeline.clear")
class RequestCounterLivesOnToken(States):
    """Step 8 reads a counter on the token, so a callback's request in another world prevents the clearing."""

    def store(self, slot, request):
        self.memo[slot.token] = self.memo.get(slot.token, 0) + 1
        super().store(slot, request)

    def transit(self, slot, request):
        slot.memo["counter"] = self.memo[slot.token]
        super().transit(slot, request)

    def clear(self, slot, served):
        if slot.memo["counter"] == self.memo[slot.token]:
            slot.request = None


@conjunction("pipeline.flip", "request.deferred")
class LastTransitionFrameIsOneByte(States):
    """The frame of a token's last transition is kept in a byte, so one due 256 frames later is put off."""

    def transit(self, slot, request):
        stamp = slot.world.frames % 256
        if slot.memo.get("stamp") != stamp:
            slot.memo["stamp"] = stamp
            super().transit(slot, request)


@conjunction("pipeline.token-order", "scope.exit")
class DespawnsFlushedOnlyForOwnCallbacks(States):
    """Despawns wait for their token's next callback or the end of the pass, so later tokens see them live."""

    def sweep(self, slot, variant, edge):
        slot.memo.setdefault("queued", []).extend(self.doomed(slot, variant, edge))

    def flush(self, slot):
        for entity in slot.memo.pop("queued", ()):
            self.despawn(slot.world, entity)

    def invoke(self, slot, entry):
        self.flush(slot)
        super().invoke(slot, entry)

    def transitions(self, world):
        try:
            super().transitions(world)
        finally:
            for slot in world.slots.values():
                self.flush(slot)
