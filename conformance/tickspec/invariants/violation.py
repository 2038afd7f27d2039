"""A broken invariant, and the outcome that would have kept it."""

import json
from dataclasses import dataclass
from typing import Any

from tickspec.judge import ANYTHING, AnyOrder, Expectation
from tickspec.protocol import Outcome


@dataclass(frozen=True)
class Violation:
    rule: str
    at: int
    """The index of the command."""
    explanation: str
    expected: Expectation
    """The backend's own outcome, in outline, with the one thing put right."""


class BrokenInvariantError(Exception):
    """`right` takes the place of the trace entry at `place`, or of the command's own result where that is
    None. Without `right` the entry should not be there. With `missing`, `right` is a call to add.
    """

    def __init__(
        self,
        rule: str,
        explanation: str,
        *,
        place: int | None = None,
        right: dict[str, Any] | None = None,
        missing: bool = False,
    ) -> None:
        super().__init__(explanation)
        self.rule, self._place, self._right, self._missing = rule, place, right, missing

    def as_violation(self, at: int, outcome: Outcome) -> Violation:
        result = outline(outcome)
        trace: Any = [_entry_outline(entry or {}) for entry in outcome.get("trace") or ()]
        if self._missing:
            # No invariant says where the call belongs.
            trace = [AnyOrder([[entry] for entry in (*trace, self._right)])] if trace else [self._right]
        elif self._place is not None:
            trace[self._place : self._place + 1] = [] if self._right is None else [self._right]
        else:
            result = self._right or {}
            trace = ANYTHING if trace else []
        return Violation(self.rule, at, str(self), {**result, "trace": trace} if trace else result)


def outline(outcome: Outcome) -> dict[str, Any]:
    """Only whether it failed, and in which way."""
    return {key: {} for key in ("error", "thrown") if outcome.get(key) is not None}


def _entry_outline(entry: dict[str, Any]) -> dict[str, Any]:
    if entry.get("hook") is None:
        return outline(entry)
    return {key: entry[key] for key in ("hook", "from", "to") if isinstance(entry.get(key), str)}


def quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)[:80]
