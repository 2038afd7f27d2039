"""Judges a generated case against its model's predictions."""

from collections.abc import Set
from dataclasses import dataclass

from tickspec.backends.case_runner import Attempt
from tickspec.diagnose.blame import Blame
from tickspec.diagnose.first_difference import locate
from tickspec.invariants import Monitor, Violation
from tickspec.invariants.violation import outline
from tickspec.judge import ANYTHING, Case, Expectation, matches
from tickspec.model.base import Model
from tickspec.model.case_builder import CaseBuilder, predict
from tickspec.model.prediction import Prediction
from tickspec.protocol import Command, Outcome


@dataclass(frozen=True)
class Finding:
    """A case that ends with the first command that the backend got wrong."""

    builder: CaseBuilder[Model]
    attempt: Attempt
    detail: str | None
    """The SHOULD whose detail is all that differs."""
    violation: Violation | None = None
    """Where the backend has taken another reading of a SHOULD, and broken what holds in all of them."""

    @property
    def invariant(self) -> str | None:
        return self.violation.rule if self.violation else None

    @property
    def commands(self) -> list[Command]:
        return self.builder.commands

    @property
    def situations(self) -> frozenset[str]:
        """Those in which the last command may have come to something else."""
        return _situations_at(len(self.commands) - 1, self.builder, self.attempt)

    @property
    def breaks_a_must(self) -> bool:
        return bool(self.violation) or not (self.detail or self.situations)

    def rule(self, blame: Blame) -> str:
        if self.violation:
            return self.violation.rule
        if self.detail:
            return self.detail
        if self.situations:
            return next(rule for rule in self.builder.model.SITUATIONS if rule in self.situations)
        got = self.attempt.got(len(self.commands) - 1)
        return blame(self.builder, locate(self.builder.predictions[-1], got))

    @property
    def expected(self) -> Expectation:
        """What the last command should have come to."""
        last = self.builder.predictions[-1]
        return self.violation.expected if self.violation else last.expectation(last.details - {self.detail})

    def as_case(self) -> Case:
        """Only the last command is judged in full, so the scenario says just what is wrong.

        For an invariant it claims no value, since any would be one reading's. The invariant judges a replay.
        """
        if self.violation:
            return Case(self.commands, list(map(_in_outline, self.attempt.outcomes[: len(self.commands)])))
        # In a situation, the backend may have taken another reading.
        earlier = zip(self.builder.predictions[:-1], self.attempt.outcomes, strict=False)
        before = [_in_outline(got if each.situations else each.outcome) for each, got in earlier]
        return Case(self.commands, [*before, self.expected])


def _situations_at(at: int, builder: CaseBuilder[Model], attempt: Attempt) -> frozenset[str]:
    """A crash may come late, from a timer, so it stays a matter of the situations before it."""
    prediction = builder.predictions[at]
    return frozenset() if prediction.is_apart and at < len(attempt.outcomes) else prediction.situations


def _in_outline(outcome: Outcome) -> Expectation:
    return {**failure, "trace": ANYTHING} if (failure := outline(outcome)) else ANYTHING


class CaseChecker:
    """Judges one case, which may still be growing. A broken rule among `waived` is passed over."""

    def __init__(self, waived: Set[str]) -> None:
        self._waived = waived
        self._compared = 0
        self._monitor = Monitor()
        self._may_differ = False
        """Whether an outcome may not have been the reference's. Until then, every invariant holds."""
        self.follows_the_model = True
        """False once the backend has taken another reading in a waived SHOULD's situation."""

    def examine(self, builder: CaseBuilder[Model], attempt: Attempt) -> Finding | None:
        """Judge the outcomes that have come since the last call."""
        difference = self._first_difference(builder.predictions, attempt.outcomes)
        if difference is None and attempt.breakdown:
            difference = len(attempt.outcomes), None
        if difference and not (difference[1] or _situations_at(difference[0], builder, attempt)):
            return Finding(_up_to(builder, difference[0]), attempt, None)
        if (difference or self._may_differ) and (violation := self._violation(builder, attempt)):
            return Finding(_up_to(builder, violation.at), attempt, None, violation)
        return Finding(_up_to(builder, difference[0]), attempt, difference[1]) if difference else None

    def _first_difference(
        self, predictions: list[Prediction], outcomes: list[Outcome]
    ) -> tuple[int, str | None] | None:
        """Its index, and the SHOULD whose detail is all that differs."""
        start, self._compared = self._compared, len(outcomes)
        for at in range(start, min(len(outcomes), len(predictions))):
            prediction, got = predictions[at], outcomes[at]
            if not (self.follows_the_model or prediction.is_apart):
                continue
            if prediction.outcome == got or prediction.has_wanted_trace(got):
                continue
            expected = prediction.expectation(self._waived)
            self._may_differ = self._may_differ or not self._waived.isdisjoint(prediction.details)
            if expected == got or matches(expected, got, outcomes):
                continue
            if matches(prediction.must(), got, outcomes):
                return at, _broken_detail(prediction, got, outcomes, self._waived)
            if prediction.is_apart or self._waived.isdisjoint(prediction.situations):
                return at, None
            self.follows_the_model, self._may_differ = False, True
        return None

    def _violation(self, builder: CaseBuilder[Model], attempt: Attempt) -> Violation | None:
        start = self._monitor.position
        found = filter(None, map(self._monitor.observe, builder.commands[start:], attempt.outcomes[start:]))
        return next((each for each in found if each.rule not in self._waived), None)


def examine(builder: CaseBuilder[Model], attempt: Attempt, waived: Set[str]) -> Finding | None:
    return CaseChecker(waived).examine(builder, attempt)


def _broken_detail(prediction: Prediction, got: Outcome, outcomes: list[Outcome], waived: Set[str]) -> str:
    judged = sorted(prediction.details - waived)
    broken_alone = (
        rule
        for rule in judged
        if not matches(prediction.expectation(prediction.details - {rule}), got, outcomes)
    )
    return next(broken_alone, judged[0])


def _up_to(builder: CaseBuilder[Model], at: int) -> CaseBuilder[Model]:
    if at + 1 == len(builder.commands) and not builder.closed:
        return builder
    return predict(type(builder.model), builder.model.allowed, builder.commands[: at + 1])
