"""Sets what was expected beside what came, in the spec's words, with the first difference marked."""

from dataclasses import dataclass
from functools import partial
from itertools import zip_longest

from tickspec.check.report import Failure
from tickspec.judge import load_expectation, matches
from tickspec.reports.parting import find_parting
from tickspec.reports.text import counted, one_line
from tickspec.spec.describing import describe_command, describe_outcome

_NO_MORE_CALLS = "(no further call)"


@dataclass(frozen=True)
class Row:
    expected: str
    got: str
    differs: bool = False
    """True for the first difference only."""


@dataclass(frozen=True)
class _Side:
    lines: list[str]
    at: int
    """The line where this side parts from the other."""

    @property
    def is_at_result(self) -> bool:
        return self.at >= len(self.lines) - 1

    def with_calls_ended(self) -> "_Side":
        return _Side([*self.lines[:-1], _NO_MORE_CALLS, self.lines[-1]], len(self.lines) - 1)

    def around(self, context: int) -> tuple[list[str], list[str]]:
        before, rest = self.lines[: self.at], self.lines[self.at :]
        return first_lines(before[::-1], context)[::-1], first_lines(rest, context + 1)


def side_by_side(failure: Failure, context: int) -> list[Row]:
    """Lines further than `context` from the first difference are counted, and not shown."""
    (expected_before, expected_rest), (got_before, got_rest) = (
        each.around(context) for each in _sides(failure)
    )
    before = list(zip_longest(expected_before, got_before, fillvalue=""))
    pairs = enumerate([*before, *zip_longest(expected_rest, got_rest, fillvalue="")])
    return [Row(one_line(expected), one_line(got), at == len(before)) for at, (expected, got) in pairs]


def failing_step(failure: Failure) -> str:
    return one_line(failure.step or describe_command(failure.commands[failure.at]))


def first_lines(lines: list[str], most: int) -> list[str]:
    left_out = len(lines) - most
    return lines if left_out <= 1 else [*lines[:most], f"... {counted(left_out, 'more line')}"]


def _sides(failure: Failure) -> tuple[_Side, _Side]:
    # Words are no guide: an expectation leaves things open, and an outcome may say more than is judged.
    describe = partial(
        describe_outcome, command=failure.commands[failure.at], earlier=failure.commands[: failure.at]
    )
    expectation = load_expectation(failure.expected)
    expected, got = describe(expectation), describe(failure.got)
    if "breakdown" in failure.got or not isinstance(expectation, dict):
        return _Side(expected, 0), _Side(got, 0)
    expected_trace, got_trace = expectation.get("trace") or [], failure.got.get("trace") or []
    if matches({"trace": expected_trace}, {"trace": got_trace}, failure.earlier):
        return _Side(expected, len(expected) - 1), _Side(got, len(got) - 1)
    if not (isinstance(expected_trace, list) and isinstance(got_trace, list)):
        return _Side(expected, 0), _Side(got, 0)
    parting = find_parting(expected_trace, got_trace, failure.earlier)
    agreed = zip(describe({"trace": parting.expected}), expected, strict=False)
    left = _Side(expected, next(at for at, (one, other) in enumerate(agreed) if one != other))
    right = _Side(got, parting.got_at)
    return (
        left.with_calls_ended() if left.is_at_result else left,
        right.with_calls_ended() if right.is_at_result else right,
    )
