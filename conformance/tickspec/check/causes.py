"""Asks the model what a written scenario goes through, and what its failure points to."""

from tickspec.check.finding import Finding
from tickspec.check.ledger import Evidence
from tickspec.check.report import Failure
from tickspec.check.runner import Attempt
from tickspec.models.draft import Draft, predict
from tickspec.models.model import Bounds, Model
from tickspec.models.systems import ALL_SITUATIONS, SYSTEMS, System
from tickspec.protocol import Command
from tickspec.spec.catalogue import load_rules

# To the models, every name in a written scenario is an odd one.
_ABOUT_NAMES = frozenset({"define.any-text", "callback.no-alias", "fsm.any-text"})


def rules_met(rule: str, commands: list[Command]) -> frozenset[str]:
    return _through(rule, _predict(rule, commands))


def weigh(failure: Failure, attempt: Attempt) -> Evidence:
    draft = _predict(failure.rule, failure.commands)
    last = draft.predictions[-1]
    return Evidence(
        failure,
        through=_through(failure.rule, draft),
        at_the_end=frozenset(last.rules | last.details),
        suspect=Finding(draft, attempt, None).rule(_system(failure.rule)),
    )


def _system(rule: str) -> System:
    return SYSTEMS[load_rules()[rule].system]


def _predict(rule: str, commands: list[Command]) -> Draft[Model]:
    return predict(_system(rule).model, Bounds(situations=ALL_SITUATIONS), commands)


def _through(rule: str, draft: Draft[Model]) -> frozenset[str]:
    met = frozenset().union(*(each.rules | each.details for each in draft.predictions))
    return met - _ABOUT_NAMES | {rule}
