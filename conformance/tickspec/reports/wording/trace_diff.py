"""Finds where a trace that failed first parts from its expectation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tickspec.judge import AnyOrder, Expectation, SomeOf, matches
from tickspec.protocol import Outcome

# No name holds a NUL, so this reads unlike any real entry.
_HERE = {"hook": "\0"}


@dataclass(frozen=True)
class TraceDiff:
    expected: list[Expectation]
    """The expected trace, cut off at the first item that was not met, with a marker in that item's place."""
    got_at: int
    whole: bool = False
    """Whether every expected item was met. The marker then comes after the last."""


def find_trace_diff(
    expected: list[Expectation], got: list[Any], earlier: Sequence[Outcome], at: int = 0
) -> TraceDiff:
    for place, item in enumerate(expected):
        if isinstance(item, AnyOrder | SomeOf):
            at, unmet = _follow_group(item, got, earlier, at)
            if unmet and isinstance(item, AnyOrder):
                index = max(unmet, key=lambda index: unmet[index].got_at)
                cut = AnyOrder([*item.runs[:index], unmet[index].expected])
                return TraceDiff([*expected[:place], cut], unmet[index].got_at)
        elif at < len(got) and matches(item, got[at], earlier):
            at += 1
        else:
            return TraceDiff([*expected[:place], _HERE], at)
    return TraceDiff([*expected, _HERE], at, whole=True)


def _follow_group(
    group: AnyOrder | SomeOf, got: list[Any], earlier: Sequence[Outcome], at: int
) -> tuple[int, dict[int, TraceDiff]]:
    """Take runs while one fits. Gives where that ends, and how far each other run gets from there."""
    left = dict(enumerate(group.runs))
    while True:
        unmet = {}
        for index, run in left.items():
            diff = find_trace_diff(run, got, earlier, at)
            if diff.whole:
                break
            unmet[index] = diff
        else:
            return at, unmet
        at = diff.got_at
        del left[index]
