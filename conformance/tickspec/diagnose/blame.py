"""What the two ways to name a broken rule have in common."""

from collections.abc import Callable

from tickspec.diagnose.first_difference import Difference
from tickspec.model.base import Model
from tickspec.model.case_builder import CaseBuilder

Blame = Callable[[CaseBuilder[Model], Difference], str]
"""Gives the MUST to charge with a case whose last command differs so."""


def rules_used(case: CaseBuilder[Model]) -> set[str]:
    return set().union(*(prediction.rules for prediction in case.predictions))
