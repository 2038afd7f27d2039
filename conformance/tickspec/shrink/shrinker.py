"""Makes a failing case as small and as plain as it can be while it still fails in the same way."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import msgspec

from tickspec.backends.case_runner import CaseRunner
from tickspec.diagnose.finding import Finding, examine
from tickspec.model.case_builder import predict
from tickspec.protocol import Command
from tickspec.shrink import passes
from tickspec.shrink.renaming import plainer_names, tidy_names

_MOST_COMMANDS = 150_000
_MOST_HANGS = 3
_LAST_ATTEMPTS = 20


class Shrinker:
    def __init__(self, runner: CaseRunner, finding: Finding, attempts: int) -> None:
        self.best = finding
        self._runner = runner
        self._attempts_left = attempts
        self._commands_left = _MOST_COMMANDS
        self._last_hang = runner.hangs + _MOST_HANGS
        self._tried = {hash(msgspec.json.encode(finding.commands))}

    @property
    def exhausted(self) -> bool:
        return self._attempts_left <= 0 or self._commands_left <= 0 or self._runner.hangs >= self._last_hang

    def shrink(self) -> bool:
        """Whether it got to the end within its bounds."""
        before = None
        while before is not self.best and not self.exhausted:
            before = self.best
            for simplification in passes.in_order(len(self.best.commands)):
                self._apply(simplification)
            self._apply(plainer_names)
        finished = not self.exhausted
        # Whether odd names or means are needed decides which rule is charged, so that is always tried.
        self._last_hang = self._runner.hangs + 1
        for simplification in (passes.by_plainer_means, plainer_names, tidy_names):
            self._attempts_left, self._commands_left = _LAST_ATTEMPTS, _MOST_COMMANDS
            self._apply(simplification)
        return finished

    def _apply(self, simplification: passes.Simplification) -> None:
        """After a success, go on from the same place among the new case's candidates."""
        place = 0
        candidates: Iterator[list[Command]] = simplification(self.best.commands)
        while not self.exhausted and (candidate := next(candidates, None)) is not None:
            if self._try(candidate):
                candidates = islice(simplification(self.best.commands), place, None)
            else:
                place += 1

    def _try(self, commands: list[Command]) -> bool:
        model = self.best.builder.model
        # The model drops what no longer makes sense, and never lets a case into a new situation.
        allowed = replace(model.allowed, situations=self.best.situations)
        builder = predict(type(model), allowed, passes.without_unused_hooks(commands))
        self._commands_left -= builder.work
        fingerprint = hash(msgspec.json.encode(builder.commands))
        if not builder.commands or fingerprint in self._tried:
            return False
        self._tried.add(fingerprint)
        self._attempts_left -= 1
        found = examine(builder, self._runner.attempt(builder.commands), allowed.failed)
        # Where a MUST fails outright, that is plainer than an invariant.
        if (
            found is None
            or found.detail != self.best.detail
            or found.invariant not in (self.best.invariant, None)
        ):
            return False
        if self.best.breaks_a_must and not found.breaks_a_must:
            return False
        self.best = found
        return True
