"""Faults in what a refused call or a callback's error leaves behind."""

from tests.faults.baseline.states import States
from tests.faults.baseline.world import DuplicateComponentError, Slot, StateError
from tests.faults.registry import conjunction


@conjunction("define.duplicate-name", "error.invalid-variant")
class RedefinitionAddsVariants(States):
    """Variants are filed under the name before it is checked, so those of a refused definition pass."""

    def check_name(self, name, variants):
        if name in self.tokens:
            self.memo.setdefault(name, set()).update(variants)
        super().check_name(name, variants)

    def accepts(self, token, request):
        return super().accepts(token, request) or request.variant in self.memo.get(token.name, ())


@conjunction("define.duplicate-name", "request.initial")
class RedefinitionChangesDefault(States):
    """A refused definition has already written its default, which worlds installed later start from."""

    def check_name(self, name, variants):
        if name in self.tokens and variants and variants[0] in self.tokens[name].indices:
            self.memo[name] = variants[0]
        super().check_name(name, variants)

    def adopt(self, world, token):
        super().adopt(world, token)
        default = self.memo.get(token.name, token.default)
        world.slots[token] = Slot(world, token, default, default)


@conjunction("define.duplicate-name", "scope.exit", "scope.enter", "scope.marker", "scope.one-marker")
class RedefinitionReplacesComponent(States):
    """A refused definition has already registered the marker component anew, without its entities."""

    def check_name(self, name, variants):
        for world in self.worlds if name in self.tokens else ():
            for markers in world.entities.values():
                markers.pop(self.component(self.tokens[name]), None)
        super().check_name(name, variants)


@conjunction("define.token", "define.needs-variants")
class SeenVariantsSurviveRefusal(States):
    """The set that finds repeats is emptied only on success, so the next definition is checked against it."""

    def has_repeat(self, variants):
        seen = self.memo.setdefault("seen", set())
        for variant in variants:
            if variant in seen:
                return True
            seen.add(variant)
        seen.clear()
        return False


@conjunction("plugin.late-token", "define.duplicate-name")
class RefusedDefinitionTakesNumber(States):
    """A refused name uses up a number, so the next late token points past the end of each world's array."""

    skipped = False

    def check_name(self, name, variants):
        self.skipped = self.skipped or self.is_taken(name)
        super().check_name(name, variants)

    def announce(self, token):
        if not self.skipped:
            super().announce(token)
        self.skipped = False


@conjunction("error.invalid-variant")
class UnknownVariantInsertedByLookup(States):
    """As with `map[key]` in C++, a refused variant is entered with index 0, and then means the default."""

    def accepts(self, token, request):
        return super().accepts(token, request) or (token, request.variant) in self.memo

    def invalid(self, slot, request):
        self.memo[slot.token, request.variant] = 0
        return super().invalid(slot, request)

    def store(self, slot, request):
        known = request.variant in slot.token.indices
        super().store(slot, request if known else request._replace(variant=slot.token.default))


@conjunction("error.invalid-variant", "error.not-registered", "plugin.dispose")
class ErrorResultCachedOnToken(States):
    """A token makes its error result once, so a later failure of the other kind has the first one's code."""

    def not_registered(self, token):
        return self.memo.setdefault(token, super().not_registered(token))

    def invalid(self, slot, request):
        return self.memo.setdefault(slot.token, super().invalid(slot, request))


@conjunction("error.invalid-variant", "callback.match")
class RefusalInCallbackFailsFrame(States):
    """A last-error field is read after each callback, so one that ends on a refused request fails."""

    failure = None

    def invalid(self, slot, request):
        self.failure = StateError("invalid-variant", {"name": slot.token.name})
        return super().invalid(slot, request)

    def slot(self, world, token):
        self.failure = None
        return super().slot(world, token)

    def invoke(self, slot, entry):
        self.failure = None
        super().invoke(slot, entry)
        if self.failure:
            raise self.failure


@conjunction("scope.one-marker", "scope.exit", "scope.enter")
class RefusedScopeUnlistsEntity(States):
    """Undoing a refused scope takes the entity off its list, where the first has the same edge."""

    def attach(self, world, entity, component, marker):
        try:
            super().attach(world, entity, component, marker)
        except DuplicateComponentError:
            if world.entities[entity][component].mode == marker.mode:
                world.memo[entity, component] = "unlisted"
            raise

    def doomed(self, slot, variant, edge):
        component, listed = self.component(slot.token), super().doomed(slot, variant, edge)
        return [entity for entity in listed if (entity, component) not in slot.world.memo]


@conjunction("scope.one-marker", "scope.marker", "scope.exit", "scope.enter")
class RefusedScopeLeavesStagedMarker(States):
    """A refused marker stays in the staging area, and the token's next scope commits it for its own."""

    def attach(self, world, entity, component, marker):
        staged = world.memo.setdefault(component, marker)
        super().attach(world, entity, component, staged)
        del world.memo[component]


@conjunction("error.not-registered", "plugin.late-token")
class RefusedCallEnrolsWorld(States):
    """A lookup makes a record for a world without the plugin, and later tokens are added to every record."""

    def slot(self, world, token):
        if not world.installed and not world.memo.get("disposed"):
            self.memo[world] = "enrolled"
        return super().slot(world, token)

    def dispose(self, world):
        world.memo["disposed"] = True
        self.memo.pop(world, None)
        super().dispose(world)

    def announce(self, token):
        for world in dict.fromkeys([*self.worlds, *self.memo]):
            self.adopt(world, token)


class MarksItsRun(States):
    """The flag `running` of a world is lowered without a `finally`."""

    def transitions(self, world):
        world.memo["running"] = True
        super().transitions(world)
        world.memo["running"] = False
        for action in world.memo.pop("afterwards", ()):
            action()

    def when_idle(self, world, action):
        if world.memo.get("running") and not self.serving:
            world.memo.setdefault("afterwards", []).append(action)
        else:
            action()


@conjunction("plugin.dispose", "plugin.footprint", "plugin.app")
class DisposalAfterErrorWaits(MarksItsRun):
    """After an error the transitions still seem to run, so a disposal waits for the end of the next."""

    def dispose(self, world):
        dispose = super().dispose
        self.when_idle(world, lambda: dispose(world))


@conjunction("plugin.late-token")
class LateTokenAfterErrorWaits(MarksItsRun):
    """After an error the transitions still seem to run, so a new token waits for the end of the next."""

    def announce(self, token):
        for world in self.worlds:
            self.when_idle(world, lambda world=world: self.adopt(world, token))


@conjunction("throw.request-stays", "pipeline.force", "pipeline.flip")
class RetryAfterErrorSkipsFlip(States):
    """A forced request that an error left pending is marked as flipped, so its retry keeps previous."""

    def flip(self, slot, new):
        if slot.memo.get("flipped") is not slot.request:
            super().flip(slot, new)
        slot.memo["flipped"] = slot.request


@conjunction("throw.request-stays", "callback.match", "pipeline.force")
class StepResumesAtFailedCallback(States):
    """A list's cursor is reset only at its end, so after an error the next call starts in the middle."""

    def call(self, slot, variant, edge):
        for entry in self.due(self.registered(slot.token, variant, edge))[slot.memo.get((variant, edge)) :]:
            self.invoke(slot, entry)
            slot.memo[variant, edge] = slot.memo.get((variant, edge), 0) + 1
        slot.memo.pop((variant, edge), None)


@conjunction("pipeline.clear", "throw.request-stays")
class ChainedFlagSurvivesError(States):
    """Only step 8 lowers the flag for a callback's request, so after an error the next request is kept."""

    def store(self, slot, request):
        if self.serving is slot:
            slot.memo["chained"] = True
        super().store(slot, request)

    def clear(self, slot, served):
        if not slot.memo.pop("chained", False):
            slot.request = None


@conjunction("throw.later-tokens", "pipeline.cross-token", "throw.request-stays")
class CrossTokenRequestLostToError(States):
    """An error takes back the requests that the failed transition's callbacks made for other tokens."""

    def store(self, slot, request):
        if self.serving and self.serving is not slot:
            self.memo.setdefault(slot, slot.request)
        super().store(slot, request)

    def transit(self, slot, request):
        self.memo = {}
        try:
            super().transit(slot, request)
        except Exception:
            for other, before in self.memo.items():
                other.request = before
            raise


@conjunction("throw.request-stays", "throw.bubbles", "callback.match")
class DepthCounterLeaksOnError(States):
    """Each error leaves the guard against recursion one deeper, and at eight no callback is called."""

    depth = 0

    def invoke(self, slot, entry):
        if self.depth < 8:
            self.depth += 1
            super().invoke(slot, entry)
            self.depth -= 1


@conjunction("throw.no-rollback", "scope.exit", "scope.enter", "scope.marker", "scope.during-transition")
class CallbackScopesLostToError(States):
    """The scopes that a step's callbacks make are committed at its end, which an error never reaches."""

    def attach(self, world, entity, component, marker):
        super().attach(world, entity, component, marker)
        self.memo.setdefault("made", []).append((world.entities[entity], component))

    def call(self, slot, variant, edge):
        self.memo["made"] = []
        try:
            super().call(slot, variant, edge)
        except Exception:
            for markers, component in self.memo["made"]:
                del markers[component]
            raise
