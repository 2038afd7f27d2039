"""Faults of the tables that a definition is compiled to, and of the names in them."""

import unicodedata
from itertools import groupby

from tests.faults.baseline.machine import Machine
from tests.faults.registry import conjunction


@conjunction("fsm.guards-in-order", "fsm.wildcard")
class GuardsGroupedByTarget(Machine):
    """A state's guards are lists by target, so a third guard can be asked before the second."""

    def candidates(self):
        groups = {}
        for guard in super().candidates():
            groups.setdefault(guard.to, []).append(guard)
        return [guard for group in groups.values() for guard in group]


@conjunction("fsm.wildcard", "fsm.guards-in-order")
class OwnGuardOverridesWildcardToSameTarget(Machine):
    """A wildcard is left out of a state that has a guard of its own to the same target."""

    def candidates(self):
        guards = super().candidates()
        own = {guard.to for guard in guards if guard.source != "*"}
        return [guard for guard in guards if guard.source != "*" or guard.to not in own]


@conjunction("fsm.guards-in-order")
class GuardsOfStateAssumedAdjacent(Machine):
    """A state keeps one range of the list, so guards after another state's replace its earlier ones."""

    def candidates(self):
        own = ((at, guard) for at, guard in enumerate(self.guards) if guard.source != "*")
        ranges = {source: dict(run) for source, run in groupby(own, lambda each: each[1].source)}
        kept = ranges.get(self.current, {})
        return [guard for at, guard in enumerate(self.guards) if guard.source == "*" or at in kept]


@conjunction("fsm.guards-in-order", "fsm.guards-from")
class TargetLookedUpByGuardFunction(Machine):
    """The winner's target is found by its function, which an earlier guard of another state has too."""

    def fire(self, context, guard):
        super().fire(context, next(each for each in self.guards if each.when == guard.when))


@conjunction("fsm.wildcard", "fsm.guards-in-order")
class WildcardExpandedToMentionedStates(Machine):
    """A wildcard is copied to the initial state and those that guards name, and not to the others."""

    def applies(self, guard):
        mentioned = self.current == self.definition.initial or any(
            self.current in (each.source, each.to) for each in self.guards
        )
        return mentioned and super().applies(guard)


@conjunction("fsm.any-text", "fsm.guards-from")
class DottedStateInheritsGuards(Machine):
    """A name is read as a path, so the guards of `air` apply in `air.jump`."""

    def applies(self, guard):
        return super().applies(guard) or self.current.startswith(guard.source + ".")


@conjunction("fsm.any-text", "fsm.guards-from", "fsm.guards-in-order")
class GuardSourceSplitAtCommas(Machine):
    """`from` may list several states, so a guard from a state with a comma in its name misses it."""

    def applies(self, guard):
        return guard.source == "*" or self.current in guard.source.split(",")


@conjunction("fsm.any-text", "fsm.update-requests", "fsm.unknown-target")
class ReturnedNameTrimmed(Machine):
    """The name that `update` returns is trimmed, to tell a blank one from a request."""

    def follow(self, context, target):
        super().follow(context, target.strip())


@conjunction("fsm.any-text", "fsm.go", "fsm.unknown-target")
class GoFindsFirstEquivalentName(Machine):
    """`go` seeks its target by a culture-aware comparison, and finds the first of two Unicode forms."""

    def go(self, context, to):
        wanted = unicodedata.normalize("NFC", to)
        equivalent = (name for name in self.states if unicodedata.normalize("NFC", name) == wanted)
        super().go(context, next(equivalent, to))


@conjunction("fsm.build-unknown", "fsm.any-text")
class BuildCheckIgnoresCase(Machine):
    """The check of a guard's `from` ignores case, though the machine does not."""

    def check_guard(self, guard):
        self.check(guard.to)
        if guard.source.lower() not in {"*", *map(str.lower, self.states)}:
            self.check(guard.source)


@conjunction("fsm.build-unknown", "fsm.machines-apart")
class ValidationCachedByStateNames(Machine):
    """Guards are not checked where a machine with the same states has been built before."""

    def validate(self):
        self.check_initial()
        if tuple(self.states) not in self.module:
            super().validate()
            self.module[tuple(self.states)] = "valid"


@conjunction("fsm.machines-apart", "fsm.guards-in-order", "fsm.build-unknown")
class FailedBuildLeavesGuards(Machine):
    """Checked guards collect in a static list, and after a failed build the next machine gets them."""

    def check_guard(self, guard):
        super().check_guard(guard)
        self.module.setdefault("checked", []).append(guard)

    def validate(self):
        super().validate()
        self.guards = self.module.pop("checked", [])
