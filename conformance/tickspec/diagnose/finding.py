"""Judges a generated case against its model's predictions."""

from collections.abc import Set
from dataclasses import dataclass

from tickspec.backends.case_runner import Attempt
from tickspec.diagnose.blame import Blame
from tickspec.diagnose.first_difference import locate
from tickspec.judge import ANYTHING, Case, Expectation, matches
from tickspec.model.base import Model
from tickspec.model.case_builder import CaseBuilder, predict
from tickspec.model.prediction import Prediction
from tickspec.protocol import Command


@dataclass(frozen=True)
class Finding:
    """A case that ends with the first command on which the backend and the model differ."""

    builder: CaseBuilder[Model]
    attempt: Attempt
    detail: str | None
    """The SHOULD whose detail is all that differs."""

    @property
    def commands(self) -> list[Command]:
        return self.builder.commands

    @property
    def situations(self) -> frozenset[str]:
        return self.builder.predictions[-1].situations

    @property
    def breaks_a_must(self) -> bool:
        return not self.detail and not self.situations

    def rule(self, blame: Blame) -> str:
        if self.detail:
            return self.detail
        if self.situations:
            return next(rule for rule in self.builder.model.SITUATIONS if rule in self.situations)
        got = self.attempt.got(len(self.commands) - 1)
        return blame(self.builder, locate(self.builder.predictions[-1], got))

    def as_case(self) -> Case:
        """Only the last command is judged in full, so the scenario says just what is wrong."""
        *before, last = self.builder.predictions
        return Case(
            self.commands, [*map(_in_outline, before), last.expectation(last.details - {self.detail})]
        )


def _in_outline(prediction: Prediction) -> Expectation:
    outcome = prediction.outcome
    return next(({key: {}, "trace": ANYTHING} for key in ("error", "thrown") if key in outcome), ANYTHING)


def examine(builder: CaseBuilder[Model], attempt: Attempt, waived: Set[str]) -> Finding | None:
    outcomes = attempt.outcomes
    for at, (prediction, got) in enumerate(zip(builder.predictions, outcomes, strict=False)):
        if prediction.outcome == got:
            continue
        expected = prediction.expectation(waived)
        if expected == got or matches(expected, got, outcomes):
            continue
        detail = None
        if matches(prediction.must(), got, outcomes):
            judged = sorted(prediction.details - waived)
            alone = (
                d
                for d in judged
                if not matches(prediction.expectation(prediction.details - {d}), got, outcomes)
            )
            detail = next(alone, judged[0])
        return Finding(_up_to(builder, at), attempt, detail)
    return Finding(_up_to(builder, len(outcomes)), attempt, None) if attempt.breakdown else None


def _up_to(builder: CaseBuilder[Model], at: int) -> CaseBuilder[Model]:
    if at + 1 == len(builder.commands) and not builder.closed:
        return builder
    return predict(type(builder.model), builder.model.allowed, builder.commands[: at + 1])
