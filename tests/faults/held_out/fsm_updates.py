"""Faults in building a machine, and in its updates, time and guards."""

from functools import reduce
from itertools import groupby

from tests.faults.baseline.machine import Machine
from tests.faults.registry import conjunction


@conjunction("fsm.build-unknown")
class GuardsValidatedOncePerFunction(Machine):
    """Validation marks guards as seen by their function, so a second use may name an unknown state."""

    def check_guard(self, guard):
        if guard.when not in self.memo:
            self.memo[guard.when] = "seen"
            super().check_guard(guard)


@conjunction("fsm.build-unknown")
class TargetsValidatedByWalkFromInitial(Machine):
    """Targets are checked by a walk along the guards, which misses states that no guard leads to."""

    def validate(self):
        self.check_initial()
        for guard in self.guards:
            if guard.source != "*":
                self.check(guard.source)
        reached, queue = set(), ["*", self.current]
        while queue:
            if (source := queue.pop()) in reached:
                continue
            reached.add(source)
            for guard in self.guards:
                if guard.source == source:
                    self.check(guard.to)
                    queue.append(guard.to)


@conjunction("fsm.guards-from", "fsm.any-text")
class GuardSourceComparedByStringHash(Machine):
    """A guard's state is compared by Java's string hash, so "Aa" asks the guards of "BB"."""

    def hashed(self, name):
        return reduce(lambda total, letter: (total * 31 + ord(letter)) % 2**32, name, 0)

    def applies(self, guard):
        return guard.source == "*" or self.hashed(guard.source) == self.hashed(self.current)


@conjunction("fsm.any-text", "fsm.guards-from")
class TrailingStarMatchesAsPrefix(Machine):
    """The wildcard is a prefix match, so the guards of a state named "run*" apply in "running" too."""

    def applies(self, guard):
        if guard.source.endswith("*"):
            return self.current.startswith(guard.source[:-1])
        return super().applies(guard)


@conjunction("fsm.time")
class TimeKeptInSignedMicroseconds(Machine):
    """Time in state is a 32-bit count of microseconds, which turns negative after 36 minutes."""

    def advance(self, dt):
        microseconds = round((self.time + dt) * 1_000_000)
        self.time = ((microseconds + 2**31) % 2**32 - 2**31) / 1_000_000


@conjunction("fsm.machines-apart", "fsm.time")
class InfoObjectPooledAcrossMachines(Machine):
    """All machines fill one `info`, so after a hook drives another machine, later hooks see its time."""

    def start(self, context):
        self.module["time"] = self.time
        super().start(context)

    def advance(self, dt):
        super().advance(dt)
        self.module["time"] = self.time

    def go(self, context, to):
        self.module["time"] = self.time
        super().go(context, to)

    def restart_clock(self):
        super().restart_clock()
        self.module["time"] = self.time

    def time_for(self, role):
        return self.module["time"]


@conjunction("fsm.guards-in-order")
class GuardFunctionAskedOncePerUpdate(Machine):
    """A function's answer is remembered within an update, so a second guard that uses it is not asked."""

    def candidates(self):
        first_uses = {}
        for guard in super().candidates():
            first_uses.setdefault(guard.when, guard)
        return list(first_uses.values())


@conjunction("fsm.wildcard")
class OwnGuardHidesWildcardToSameTarget(Machine):
    """A wildcard guard is left out in a state that has a guard of its own to the same target."""

    def candidates(self):
        guards = super().candidates()
        own = {guard.to for guard in guards if guard.source != "*"}
        return [guard for guard in guards if guard.source != "*" or guard.to not in own]


@conjunction("fsm.wildcard", "fsm.guards-in-order")
class WildcardsSplicedInAsOneBlock(Machine):
    """All wildcard guards are asked at the place of the first, ahead of own guards between them."""

    def candidates(self):
        guards = super().candidates()
        first = next((place for place, guard in enumerate(guards) if guard.source == "*"), 0)
        return guards[:first] + sorted(guards[first:], key=lambda guard: guard.source != "*")


@conjunction("fsm.guards-in-order")
class RepeatedPausedUpdateSkipsGuards(Machine):
    """Guards are not asked again for the same time and `dt`, as in a second paused update in a row."""

    def advance(self, dt):
        super().advance(dt)
        self.memo["inputs"] = self.moves, self.time, dt

    def poll(self, context):
        if self.memo.get("polled") != self.memo["inputs"]:
            super().poll(context)
            self.memo["polled"] = self.memo["inputs"]


@conjunction("fsm.guards-in-order", "fsm.guards-from")
class GuardsGroupedWithoutSorting(Machine):
    """Guards are grouped by adjacent `from`, so a state keeps only its last run of them."""

    def candidates(self):
        own = [guard for guard in self.guards if guard.source != "*"]
        runs = {source: list(run) for source, run in groupby(own, key=lambda guard: guard.source)}
        kept = set(map(id, runs.get(self.current, ())))
        return [guard for guard in self.guards if guard.source == "*" or id(guard) in kept]


@conjunction("fsm.machines-apart", "fsm.guards-from")
class CandidateBufferKeptInDefinition(Machine):
    """The definition holds one buffer of guards to ask, which a guard that updates a twin overwrites."""

    def candidates(self):
        buffer = self.definition.memo.setdefault("candidates", [])
        buffer[:] = super().candidates()
        return buffer


@conjunction("fsm.unknown-target", "fsm.guards-in-order")
class UnknownReturnedNameThrowsAgain(Machine):
    """A name from `update` is cleared only once it is valid, so later updates that return none throw too."""

    def tick(self, context, dt):
        if (target := super().tick(context, dt)) is not None:
            self.memo["requested"] = target
        return self.memo.get("requested")

    def has_moved_since(self, moves):
        if moved := super().has_moved_since(moves):
            self.memo.clear()
        return moved

    def take(self, context, to):
        self.memo.clear()
        super().take(context, to)


@conjunction("fsm.update-requests", "fsm.one-step")
class RoundTripFromUpdateFallsToGuards(Machine):
    """A returned name counts only if the state differs afterwards, so guards follow an `enter`'s go back."""

    def follow(self, context, target):
        before = self.current
        super().follow(context, target)
        if target != before and self.current == before:
            self.poll(context)
