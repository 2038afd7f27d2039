"""Faults of world states: requests and callbacks."""

from tests.faults.baseline.states import States
from tests.faults.registry import conjunction

WORD_BITS = 32


@conjunction("pipeline.cross-token", "request.last-wins")
class RequestsToStayAreSortedOutBeforeThePass(States):
    """A token that is to stay as the pass begins is cleared in its turn, whatever a callback asked since."""

    def transitions(self, world):
        staying = [it for it in world.slots.values() if it.request and self.is_same_state(it, it.request)]
        for slot in self.in_order(world):
            if slot in staying:
                self.stay(slot)
            else:
                self.serve(slot)


@conjunction("request.last-wins")
class RequestLogDropsTheSeventeenth(States):
    """A token logs 16 requests between its turns and serves the last of those; further ones are dropped."""

    def store(self, slot, request):
        slot.memo["logged"] = slot.memo.get("logged", 0) + 1
        if slot.memo["logged"] <= 16:
            super().store(slot, request)

    def serve(self, slot):
        slot.memo["logged"] = 0
        super().serve(slot)


@conjunction("schedule.anchors", "schedule.name")
class SleepingSystemWakesOnlyBetweenFrames(States):
    """After 60 idle frames the system sleeps, and a request within a frame wakes it only for the next."""

    def frame(self, world):
        asked = any(slot.request for slot in world.slots.values())
        world.memo["idle"] = 0 if asked else world.memo.get("idle", 0) + 1
        super().frame(world)

    def transit(self, slot, request):
        slot.world.memo["idle"] = 0
        super().transit(slot, request)

    def transitions(self, world):
        if world.memo["idle"] <= 60:
            super().transitions(world)


@conjunction("request.last-wins", "pipeline.cross-token")
class RequestsForEarlierTokenMergeForce(States):
    """Callbacks' requests for a token that has had its turn are merged, and force is never taken away."""

    def store(self, slot, request):
        caller = self.serving
        if caller and caller.world is slot.world and slot.token.number < caller.token.number and slot.request:
            request = request._replace(force=request.force or slot.request.force)
        super().store(slot, request)


@conjunction("throw.later-tokens")
class ErrorRestoresOneWordOfPendingMask(States):
    """An error puts back only its own word of the mask of requests, so tokens in later words are missed."""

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
                if other.token.number // WORD_BITS > slot.token.number // WORD_BITS:
                    other.memo["unmarked"] = True
            raise


@conjunction("pipeline.force")
class SleepingTokenIgnoresRestart(States):
    """A token sleeps after 120 idle frames, and only a request for another variant wakes it."""

    def idle(self, slot):
        slot.memo["idle"] = slot.memo.get("idle", 0) + 1

    def serve(self, slot):
        if slot.request:
            if slot.memo.get("idle", 0) >= 120 and slot.request.variant == slot.current:
                slot.request = None
                return
            slot.memo["idle"] = 0
        super().serve(slot)


@conjunction("error.invalid-variant")
class CheckedVariantCacheIgnoresToken(States):
    """The variant being entered counts as checked, for whichever token a callback asks."""

    def accepts(self, token, request):
        entered = self.serving is not None and request.variant == self.serving.current
        return entered or super().accepts(token, request)


@conjunction("pipeline.chained")
class RequestRecordsComeFromARingOfFour(States):
    """A world reuses four request records in turn, so step 8 can take a new request for the served one."""

    def store(self, slot, request):
        memo = slot.world.memo
        slot.memo["record"] = memo["record"] = (memo.get("record", 0) + 1) % 4
        super().store(slot, request)

    def transit(self, slot, request):
        slot.memo["served"] = slot.memo["record"]
        super().transit(slot, request)

    def clear(self, slot, served):
        if slot.memo["record"] == slot.memo["served"]:
            slot.request = None


@conjunction("callback.match")
class EdgeEmptiedInItsStepLosesItsNewcomer(States):
    """An edge whose last callback leaves in its step is deleted afterwards, with any callback added since."""

    emptied = None

    def delist(self, entries, entry):
        super().delist(entries, entry)
        if not entries and self.emptied is not None:
            self.emptied.append(entries)

    def call(self, slot, variant, edge):
        entries, self.emptied = self.registered(slot.token, variant, edge), []
        try:
            super().call(slot, variant, edge)
            if any(each is entries for each in self.emptied):
                entries.clear()
        finally:
            self.emptied = None


@conjunction("callback.match", "callback.unsubscribe")
class RemovalPositionOutlivesError(States):
    """A release within a step queues a position, which an error leaves queued while the list shifts."""

    walking = None

    def call(self, slot, variant, edge):
        entries = self.walking = self.registered(slot.token, variant, edge)
        try:
            super().call(slot, variant, edge)
        finally:
            self.walking = None
        for position in sorted(self.memo.pop(id(entries), ()), reverse=True):
            del entries[position : position + 1]

    def delist(self, entries, entry):
        if entry in self.memo or entry not in entries:
            return
        self.memo[entry] = "released"
        if entries is self.walking:
            self.memo.setdefault(id(entries), []).append(entries.index(entry))
        else:
            entries.remove(entry)

    def due(self, entries):
        return [entry for entry in entries if entry not in self.memo]
