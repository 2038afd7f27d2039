"""Faults in what follows a callback's error."""

from contextlib import contextmanager, suppress

from tests.faults.baseline.states import States
from tests.faults.registry import conjunction, fault


@contextmanager
def on_error(action):
    try:
        yield
    except Exception:
        action()
        raise


def finish_all(actions):
    """Run every action, and then raise the first error."""
    errors = []
    for action in actions:
        try:
            action()
        except Exception as error:
            errors.append(error)
    if errors:
        raise errors[0]


@fault("throw.bubbles", "throw.later-tokens", "throw.request-stays")
class CallbackErrorSwallowed(States):
    """A callback's error is logged and forgotten."""

    def invoke(self, slot, entry):
        with suppress(Exception):
            super().invoke(slot, entry)


@fault("throw.bubbles")
class CallbackErrorReplaced(States):
    """The frame throws a new error that does not wrap the callback's."""

    def invoke(self, slot, entry):
        with suppress(Exception):
            return super().invoke(slot, entry)
        raise RuntimeError("a callback failed")


@conjunction("throw.bubbles")
class RestOfStepRunsAfterError(States):
    """The step's other callbacks run before the error comes out."""

    def call(self, slot, variant, edge):
        entries = self.due(self.registered(slot.token, variant, edge))
        finish_all(lambda entry=entry: self.invoke(slot, entry) for entry in entries)


@conjunction("throw.bubbles", "scope.others-survive")
class EnterSweepInFinally(States):
    """Step 6 runs even where an exit callback has thrown."""

    def effects(self, slot, old, new):
        with on_error(lambda: self.sweep(slot, new, "enter")):
            self.cross(slot, old, "exit")
        self.cross(slot, new, "enter")


@conjunction("throw.bubbles")
class OnlyFirstErrorReported(States):
    """To spare the log, a callback's second error ends the transitions in silence."""

    def invoke(self, slot, entry):
        self.culprit = entry
        super().invoke(slot, entry)

    def transitions(self, world):
        self.culprit = None
        try:
            super().transitions(world)
        except Exception:
            if self.culprit not in self.memo:
                self.memo[self.culprit] = True
                raise


@conjunction("callback.match", "throw.request-stays")
class ThrowingCallbackDropped(States):
    """A callback that has thrown is unsubscribed."""

    def invoke(self, slot, entry):
        with on_error(lambda: [self.delist(entries, entry) for entries in self.callbacks.values()]):
            super().invoke(slot, entry)


@conjunction("callback.unsubscribe", "throw.no-rollback")
class ReleaseLostToError(States):
    """Releases are applied at the end of the step, which an error never reaches."""

    def call(self, slot, variant, edge):
        self.later = []
        super().call(slot, variant, edge)
        for entries, entry in self.later:
            super().delist(entries, entry)

    def delist(self, entries, entry):
        if self.serving:
            self.later.append((entries, entry))
        else:
            super().delist(entries, entry)


@fault("throw.no-rollback", "throw.request-stays")
class FlipRolledBack(States):
    """An error restores current and previous."""

    def transit(self, slot, request):
        before = {"current": slot.current, "previous": slot.previous}
        with on_error(lambda: vars(slot).update(before)):
            super().transit(slot, request)


@conjunction("throw.no-rollback", "scope.exit", "scope.enter")
class DespawnsLostToError(States):
    """Despawns are committed with the transition, so an error brings the entities back."""

    def transit(self, slot, request):
        before = dict(slot.world.entities)
        with on_error(lambda: slot.world.entities.update(before)):
            super().transit(slot, request)


@conjunction("throw.no-rollback")
class EarlierTokensRolledBack(States):
    """An error restores the tokens served before it in that frame."""

    def transitions(self, world):
        done = {}
        for slot in self.in_order(world):
            before = {"current": slot.current, "previous": slot.previous}
            with on_error(lambda: [vars(each).update(fields) for each, fields in done.items()]):
                self.serve(slot)
            done[slot] = before


@conjunction("throw.no-rollback", "pipeline.clear")
class EarlierRequestsUnclearedByError(States):
    """Step 8 is committed at the end of the frame, so after an error earlier tokens keep their requests."""

    def transitions(self, world):
        self.served = {}
        with on_error(self.restore):
            super().transitions(world)

    def clear(self, slot, served):
        self.served[slot] = served
        super().clear(slot, served)

    def restore(self):
        for slot, served in self.served.items():
            slot.request = slot.request or served


@fault("throw.later-tokens")
class LaterTokensServedAfterError(States):
    """The other tokens are served before the error comes out."""

    def transitions(self, world):
        finish_all(lambda slot=slot: self.serve(slot) for slot in self.in_order(world))


@conjunction("throw.later-tokens")
class LaterRequestsLostToError(States):
    """The queue of requests was drained up front, so an error loses those of later tokens."""

    def transitions(self, world):
        slots = self.in_order(world)
        with on_error(lambda: [self.stay(slot) for slot in slots]):
            for slot in slots:
                self.serve(slot)


@conjunction("throw.later-tokens", "throw.request-stays")
class DirtyFlagLostToError(States):
    """The world's dirty flag is lowered up front, so after an error nothing is served until a new request."""

    def store(self, slot, request):
        slot.world.memo["dirty"] = True
        super().store(slot, request)

    def transitions(self, world):
        if world.memo.pop("dirty", False):
            super().transitions(world)


@conjunction("throw.later-tokens", "throw.request-stays", "pipeline.token-order", "pipeline.cross-token")
class CursorSurvivesError(States):
    """The loop's index is a field, so the frame after an error starts at the token that threw."""

    def transitions(self, world):
        first = world.memo.pop("cursor", 0)
        for at, slot in enumerate(self.in_order(world)):
            if at >= first:
                with on_error(lambda at=at: world.memo.update(cursor=at)):
                    self.serve(slot)


@fault("throw.request-stays")
class RequestClearedInFinally(States):
    """Step 8 runs after an error too."""

    def transit(self, slot, request):
        with on_error(lambda: self.clear(slot, request)):
            super().transit(slot, request)


@conjunction("throw.request-stays")
class ErrorDisarmsForce(States):
    """After an error the request is no longer forced."""

    def transit(self, slot, request):
        with on_error(lambda: self.store(slot, slot.request._replace(force=False))):
            super().transit(slot, request)


@conjunction("throw.request-stays", "pipeline.chained")
class ChainedRequestLostToError(States):
    """A callback's request waits in a local until step 8, so an error loses it."""

    def transit(self, slot, request):
        with on_error(lambda: self.store(slot, request)):
            super().transit(slot, request)


@conjunction("throw.request-stays", "pipeline.same-state")
class SkippedEntryResumed(States):
    """After an exit callback's error, the next frame runs the entry that was skipped."""

    def effects(self, slot, old, new):
        slot.memo["owed"] = True
        self.cross(slot, old, "exit")
        slot.memo.clear()
        self.cross(slot, new, "enter")

    def stay(self, slot):
        super().stay(slot)
        if slot.memo.pop("owed", False):
            self.cross(slot, slot.current, "enter")


@conjunction("throw.request-stays", "throw.no-rollback", "pipeline.flip", "pipeline.same-state")
class TokenBusyAfterError(States):
    """A flag against re-entry stays set after an error, and that token never transitions again."""

    def transit(self, slot, request):
        if not slot.memo:
            slot.memo["busy"] = True
            super().transit(slot, request)
            slot.memo.clear()


@conjunction("callback.match", "throw.request-stays", "throw.bubbles")
class ScratchListSurvivesError(States):
    """An error leaves the skipped callbacks in a reused list, and they run in a later step."""

    def call(self, slot, variant, edge):
        scratch = slot.memo.setdefault("scratch", [])
        scratch += self.registered(slot.token, variant, edge)
        while scratch:
            self.invoke(slot, scratch.pop(0))


@conjunction("callback.match", "throw.request-stays", "throw.no-rollback")
class NoExitFromHalfEnteredVariant(States):
    """A variant whose entry was cut short by an error is later left without its exit callbacks."""

    def effects(self, slot, old, new):
        broken, slot.memo["broken"] = slot.memo.get("broken"), True
        self.sweep(slot, old, "exit")
        if not broken or old == new:
            self.call(slot, old, "exit")
        self.cross(slot, new, "enter")
        slot.memo.clear()
