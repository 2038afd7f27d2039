"""What kind of step a line is, from its words alone."""

from functools import lru_cache
from typing import Literal

from tickspec.spec.steps.phrase import read_any
from tickspec.spec.steps.results import read_failure
from tickspec.spec.steps.scripts import split_actions, takes_doc_string
from tickspec.spec.steps.text import StepError, normalise
from tickspec.spec.steps.vocabulary import (
    ACTIONS,
    CLAIMS,
    COMPARISONS,
    DEFINITION_STEPS,
    ENDINGS,
    FACTS,
    STEPS,
)

StepKind = Literal["action", "definition", "fact", "result", "calls"]
"""A definition adds to a machine. The last two are the claims about the latest action."""


@lru_cache(maxsize=4096)
def step_kind(text: str) -> StepKind | None:
    """None for a line that is not in the vocabulary, such as a step of the user's own."""
    text = normalise(text)
    try:
        return next((_kind(text) for phrase in STEPS if phrase.read(text) is not None), None)
    except StepError:
        return None


def why_no_step(text: str) -> str:
    """For a line that is not in the vocabulary: the part that is unknown, and the nearest phrase."""
    try:
        _kind(normalise(text))
    except StepError as error:
        return str(error)
    return "This is one of the kit's steps."


def _kind(text: str) -> StepKind:
    phrase, record = read_any(STEPS, text, "step")
    step = record.get("step")
    # These slots take any words, so that "it returns to the menu" would otherwise be the kit's.
    if step == "failure":
        read_failure(record)
    if "behaviour" in record and not takes_doc_string(record["behaviour"]):
        for action in split_actions(record["behaviour"]):
            read_any((*ACTIONS, *ENDINGS), action, "action")
    if phrase in CLAIMS:
        return "result" if step in ("result", "failure") else "calls"
    if phrase in FACTS or phrase in COMPARISONS or step == "unbound name":
        return "fact"
    return "definition" if step in DEFINITION_STEPS else "action"
