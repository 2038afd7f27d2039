"""Sets what was expected beside what came, in the spec's words, and finds where they first part."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from tickspec.check.report import Failure
from tickspec.judge import AnyOrder, Expectation, SomeOf, load_expectation, matches
from tickspec.protocol import Outcome
from tickspec.reports.text import counted, one_line
from tickspec.spec.describing import describe_command, describe_outcome

_NOTHING_MORE = "(nothing more)"


@dataclass(frozen=True)
class Row:
    expected: str
    got: str
    differs: bool = False
    """True for the first difference only."""


def side_by_side(failure: Failure, context: int) -> list[Row]:
    """Lines further than `context` from the first difference are counted, and not shown."""
    command, expectation = failure.commands[failure.at], load_expectation(failure.expected)
    expected = describe_outcome(expectation, command)
    if "breakdown" in failure.got:
        got, expected_at, got_at = [f"no answer: {failure.got['breakdown']}"], 0, 0
    else:
        got = describe_outcome(failure.got, command)
        expected_at, got_at = _shared(expected, got), _shared(expected, got)
    before = zip_longest(_last(expected[:expected_at], context), _last(got[:got_at], context), fillvalue="")
    expected_rest, got_rest = expected[expected_at:] or [_NOTHING_MORE], got[got_at:] or [_NOTHING_MORE]
    after = zip_longest(_first(expected_rest[1:], context), _first(got_rest[1:], context), fillvalue="")
    return [
        *(Row(one_line(left), one_line(right)) for left, right in before),
        Row(one_line(expected_rest[0]), one_line(got_rest[0]), differs=True),
        *(Row(one_line(left), one_line(right)) for left, right in after),
    ]


def failing_step(failure: Failure) -> str:
    return one_line(failure.step or describe_command(failure.commands[failure.at]))


def _shared(left: list[str], right: list[str]) -> int:
    pairs = enumerate(zip(left, right, strict=False))
    return next((at for at, (one, other) in pairs if one != other), min(len(left), len(right)))


def _first(lines: list[str], most: int) -> list[str]:
    return (
        lines if len(lines) <= most + 1 else [*lines[:most], f"... {counted(len(lines) - most, 'more line')}"]
    )


def _last(lines: list[str], most: int) -> list[str]:
    return _first(lines[::-1], most)[::-1]
