"""What was observed of a failure, in terms that do not depend on the rule or the case that showed it."""

from typing import Any, Literal

from tickspec.diagnose.failure import Failure
from tickspec.diagnose.finding import Finding
from tickspec.judge import Expectation, load_expectation, matches
from tickspec.protocol import Outcome

Manner = Literal["wrong-value", "wrong-calls", "error", "no-error", "crash"]


def manner_of(failure: Failure) -> Manner:
    return manner(load_expectation(failure.expected), failure.got, failure.earlier)


def manner(expected: Expectation, got: Outcome, earlier: list[Outcome]) -> Manner:
    if "breakdown" in got:
        return "crash"
    if not isinstance(expected, dict):
        return "wrong-value"
    if _is_error(got) != _is_error(expected):
        return "error" if _is_error(got) else "no-error"
    calls_match = matches({"trace": expected.get("trace")}, {"trace": got.get("trace")}, earlier)
    return "wrong-value" if calls_match else "wrong-calls"


def _is_error(outcome: dict[str, Any]) -> bool:
    return any(outcome.get(key) is not None for key in ("error", "thrown"))


def outline_of(finding: Finding) -> tuple[object, ...]:
    """Enough to tell, without shrinking, that a failure is not like another."""
    prediction, at = finding.builder.predictions[-1], len(finding.commands) - 1
    how = manner(prediction.expectation(), finding.attempt.got(at), finding.attempt.outcomes)
    return finding.commands[at]["op"], how, prediction.claim, finding.detail, finding.breaks_a_must
