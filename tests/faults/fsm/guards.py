"""Faults in guarded transitions."""

from tests.faults.baseline.machine import Machine
from tests.faults.registry import conjunction, fault


@fault("fsm.guards-in-order", "fsm.wildcard")
class GuardsAskedInReverse(Machine):
    """The last guard is asked first."""

    def candidates(self):
        return super().candidates()[::-1]


@fault("fsm.guards-in-order", "fsm.one-step")
class AllGuardsAsked(Machine):
    """Every guard is asked before the first that passed is taken."""

    def winner(self, context):
        passed = [guard for guard in self.candidates() if self.ask(context, guard)]
        return passed[0] if passed else None


@conjunction("fsm.guards-in-order")
class NoGuardsWithoutUpdateHook(Machine):
    """A state without `update` returns before the guards."""

    def poll(self, context):
        if self.states[self.current].update:
            super().poll(context)


@conjunction("fsm.guards-in-order")
class GuardsKeyedByEndpoints(Machine):
    """Guards are a map by `from` and `to`, so a second with the same ends replaces the first."""

    def candidates(self):
        return list({(guard.source, guard.to): guard for guard in super().candidates()}.values())


@conjunction("fsm.guards-in-order", "fsm.any-text", "fsm.guards-from")
class GuardEndpointsJoined(Machine):
    """Guards are grouped under `from_to`, and a group applies where its first guard does."""

    def applies(self, guard):
        return super().applies(self.memo.setdefault(f"{guard.source}_{guard.to}", guard))


@conjunction("fsm.guards-in-order", "fsm.wildcard")
class UnstableSortOfLongLists(Machine):
    """The guards go through a sort that is stable only up to 16 of them."""

    def candidates(self):
        found = super().candidates()
        if len(found) > 16:
            found[0], found[len(found) // 2] = found[len(found) // 2], found[0]
        return found


@conjunction("fsm.guards-in-order", "fsm.wildcard")
class GuardIndexInByte(Machine):
    """Only the first 256 guards of a machine are reached."""

    def candidates(self):
        return list(filter(self.applies, self.guards[:256]))


@conjunction("fsm.guards-in-order", "fsm.wildcard")
class LastWinnerAskedFirst(Machine):
    """On a second visit, the guard that won last time is asked first."""

    def fire(self, context, guard):
        self.memo[self.current] = guard
        super().fire(context, guard)

    def candidates(self):
        return sorted(super().candidates(), key=lambda guard: guard is not self.memo.get(self.current))


@conjunction("fsm.guards-in-order")
class SharedGuardAskedOnce(Machine):
    """A function that guards two transitions is asked once an update."""

    def candidates(self):
        first = {}
        return [guard for guard in super().candidates() if first.setdefault(guard.when, guard) is guard]


@conjunction("fsm.guards-in-order")
class GuardIsEdgeTriggered(Machine):
    """A guard that passed the last time that it was asked does not win."""

    def ask(self, context, guard):
        before = self.memo.get(id(guard))
        self.memo[id(guard)] = passed = super().ask(context, guard)
        return passed and not before


@fault("fsm.guards-from")
class GuardSourceIgnored(Machine):
    """Every guard applies in every state."""

    def applies(self, guard):
        return True


@fault("fsm.guards-from")
class GuardAskedBeforeSourceCheck(Machine):
    """A guard is asked first, and its `from` compared after."""

    def winner(self, context):
        return next(
            (guard for guard in self.guards if self.ask(context, guard) and self.applies(guard)), None
        )


@conjunction("fsm.guards-from", "fsm.guards-in-order", "fsm.go")
class GuardCacheStaleAfterGo(Machine):
    """The current state's guards are cached, and `go` does not refresh them."""

    def candidates(self):
        return self.memo.setdefault("guards", super().candidates())

    def fire(self, context, guard):
        self.memo.clear()
        super().fire(context, guard)

    def follow(self, context, target):
        self.memo.clear()
        super().follow(context, target)


@conjunction("fsm.guards-from")
class GuardSourceMaskOf64(Machine):
    """A guard's `from` is a bit of a 64-bit mask, and the shift wraps."""

    def applies(self, guard):
        self.memo = self.memo or {name: index % 64 for index, name in enumerate(self.states)}
        return guard.source == "*" or self.memo[guard.source] == self.memo[self.current]


@conjunction("fsm.guards-from", "fsm.any-text", "fsm.wildcard")
class StarInNameIsWildcard(Machine):
    """Any `from` that contains a star is taken for the wildcard."""

    def applies(self, guard):
        return "*" in guard.source or super().applies(guard)


@fault("fsm.wildcard")
class WildcardNeverApplies(Machine):
    """A guard from `*` is never asked."""

    def applies(self, guard):
        return guard.source == self.current


@conjunction("fsm.wildcard", "fsm.guards-in-order")
class WildcardsAskedFirst(Machine):
    """Guards from `*` come before a state's own, as in Unity."""

    def candidates(self):
        return sorted(super().candidates(), key=lambda guard: guard.source != "*")


@conjunction("fsm.wildcard", "fsm.guards-in-order")
class WildcardsAskedLast(Machine):
    """Guards from `*` come after a state's own."""

    def candidates(self):
        return sorted(super().candidates(), key=lambda guard: guard.source == "*")


@conjunction("fsm.wildcard", "fsm.guards-in-order")
class OwnGuardsHideWildcards(Machine):
    """`byState[current] || byState["*"]`: a state with guards of its own has none from `*`."""

    def candidates(self):
        found = super().candidates()
        return [guard for guard in found if guard.source != "*"] or found


@conjunction("fsm.wildcard", "fsm.guards-in-order")
class WildcardMissesListsMadeLater(Machine):
    """A wildcard is appended to the lists that exist, so a state whose first guard comes later lacks it."""

    def candidates(self):
        found = super().candidates()
        return found[next((at for at, guard in enumerate(found) if guard.source != "*"), 0) :]


@conjunction("fsm.wildcard", "fsm.guards-in-order")
class WildcardsAppendedOnEachVisit(Machine):
    """Each entry appends the wildcards to the state's own list, so on a second visit they are asked twice."""

    def flip(self, to):
        self.memo[self.current] = True
        super().flip(to)

    def candidates(self):
        found = super().candidates()
        return found + [guard for guard in found if guard.source == "*" and self.current in self.memo]
