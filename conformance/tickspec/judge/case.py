"""A case: commands, and what each must come to."""

from collections.abc import Sequence

import msgspec

from tickspec.judge.expectation import Expectation
from tickspec.judge.match import matches
from tickspec.protocol import Command, Outcome


class Case(msgspec.Struct, frozen=True):
    """`expected` has one entry for each command. A case starts on a fresh backend, and holds no `reset`."""

    commands: list[Command]
    expected: list[Expectation]


def first_difference(case: Case, outcomes: Sequence[Outcome]) -> int | None:
    """The index of the first outcome that fails its expectation."""
    pairs = enumerate(zip(case.expected, outcomes, strict=False))
    return next((at for at, (expected, got) in pairs if not matches(expected, got, outcomes)), None)
