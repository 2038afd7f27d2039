"""Judges a generated case against its model's predictions."""

from collections.abc import Set
from dataclasses import dataclass

from tickspec.check.runner import Attempt
from tickspec.judge import ANYTHING, Case, Expectation, matches
from tickspec.models.difference import locate
from tickspec.models.draft import Draft, predict
from tickspec.models.model import Model
from tickspec.models.prediction import Prediction
from tickspec.models.systems import System
from tickspec.protocol import Command


@dataclass(frozen=True)
class Finding:
    """A case that ends with the first command on which the backend and the model differ."""

    draft: Draft[Model]
    attempt: Attempt
    detail: str | None
    """The SHOULD whose detail is all that differs."""

    @property
    def commands(self) -> list[Command]:
        return self.draft.commands

    @property
    def situations(self) -> frozenset[str]:
        return self.draft.predictions[-1].situations

    @property
    def breaks_a_must(self) -> bool:
        return not self.detail and not self.situations

    def rule(self, system: System) -> str:
        if self.detail:
            return self.detail
        if self.situations:
            return next(rule for rule in system.model.SITUATIONS if rule in self.situations)
        got = self.attempt.got(len(self.commands) - 1)
        return system.blame(self.draft, locate(self.draft.predictions[-1], got))

    def as_case(self) -> Case:
        """Only the last command is judged in full, so the scenario says just what is wrong."""
        *before, last = self.draft.predictions
        return Case(
            self.commands, [*map(_in_outline, before), last.expectation(last.details - {self.detail})]
        )


def _in_outline(prediction: Prediction) -> Expectation:
    outcome = prediction.outcome
    return next(({key: {}, "trace": ANYTHING} for key in ("error", "thrown") if key in outcome), ANYTHING)


def examine(draft: Draft[Model], attempt: Attempt, waived: Set[str]) -> Finding | None:
    outcomes = attempt.outcomes
    for at, (prediction, got) in enumerate(zip(draft.predictions, outcomes, strict=False)):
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
        return Finding(_up_to(draft, at), attempt, detail)
    return Finding(_up_to(draft, len(outcomes)), attempt, None) if attempt.breakdown else None


def _up_to(draft: Draft[Model], at: int) -> Draft[Model]:
    if at + 1 == len(draft.commands) and not draft.closed:
        return draft
    return predict(type(draft.model), draft.model.bounds, draft.commands[: at + 1])
