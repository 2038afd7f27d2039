"""Faults of the FSM: definitions, names and the list of guards."""

from itertools import groupby

from tests.faults.baseline.machine import Machine
from tests.faults.registry import conjunction


@conjunction("fsm.build-unknown")
class GuardWithSeenTargetIsNotChecked(Machine):
    """A guard whose target an earlier guard has is not checked, so its `from` may be unknown."""

    def check_guard(self, guard):
        if guard.to not in self.memo:
            self.memo[guard.to] = True
            super().check_guard(guard)


@conjunction("fsm.build-unknown", "fsm.machines-apart")
class ValidationIsCachedByShape(Machine):
    """A definition is not checked if a valid one had the same states, initial state and guard count."""

    def validate(self):
        shape = self.current, tuple(self.states), len(self.guards)
        if shape not in self.module:
            super().validate()
            self.module[shape] = True


@conjunction("fsm.guards-from", "fsm.any-text")
class LeadingStarMakesWildcard(Machine):
    """Only the first character of `from` is compared with `*`, so a guard from "*stunned*" always applies."""

    def applies(self, guard):
        return guard.source.startswith("*") or super().applies(guard)


@conjunction("fsm.guards-from")
class StateNumber255IsTheWildcard(Machine):
    """The wildcard is stored as state number 255, so the guards of the 256th state apply everywhere."""

    def applies(self, guard):
        if "wildcard" not in self.memo:
            self.memo["wildcard"] = list(self.states)[255:256]
        return guard.source in self.memo["wildcard"] or super().applies(guard)


@conjunction("fsm.is", "fsm.any-text")
class IsTreatsDottedNameAsChild(Machine):
    """`is` reads a dot as nesting, so "attack" is true in "attack.melee"."""

    def is_in(self, name):
        return super().is_in(name) or self.current.startswith(name + ".")


@conjunction("fsm.hook-order", "fsm.go")
class StatesWithEqualHooksCountAsOne(Machine):
    """States that have hooks are compared by those, so there is no moving between two with the same ones."""

    def is_current(self, name):
        hooks = self.states[name]
        return super().is_current(name) or (any(hooks) and hooks == self.states[self.current])


@conjunction("fsm.guards-in-order")
class SharedPredicateIsAskedOnceAnUpdate(Machine):
    """A function that serves two guards is asked only for the first of them in an update."""

    def candidates(self):
        first = {}
        for guard in super().candidates():
            first.setdefault(guard.when, guard)
        return list(first.values())


@conjunction("fsm.wildcard", "fsm.guards-in-order")
class WildcardsAreMergedByIndexAsText(Machine):
    """Wildcards are merged with a state's guards by sorting the indices as text, so 10 comes before 2."""

    def candidates(self):
        found = [index for index, guard in enumerate(self.guards) if self.applies(guard)]
        if len({self.guards[index].source for index in found}) > 1:
            found.sort(key=str)
        return [self.guards[index] for index in found]


@conjunction("fsm.guards-in-order")
class LaterRunOfGuardsReplacesEarlier(Machine):
    """Guards are grouped by adjacent `from`, so a state whose guards lie apart keeps only the last run."""

    def candidates(self):
        own = [index for index, guard in enumerate(self.guards) if guard.source != "*"]
        runs = {source: set(run) for source, run in groupby(own, lambda index: self.guards[index].source)}
        kept = runs.get(self.current, ())
        return [guard for index, guard in enumerate(self.guards) if guard.source == "*" or index in kept]


@conjunction("fsm.wildcard")
class MergeTakesOneTrailingWildcard(Machine):
    """Of the wildcards listed after a state's last own guard, only the first is asked."""

    def candidates(self):
        found = super().candidates()
        own = [index for index, guard in enumerate(found) if guard.source != "*"]
        return found[: own[-1] + 2] if own else found
