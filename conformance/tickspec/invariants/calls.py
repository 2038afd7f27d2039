"""Turns a flat trace back into calls, each with the actions that it performed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from tickspec.protocol import Command, Outcome

_DEEPEST = 40


class CannotJudgeError(Exception):
    """The case has reached something that is left open, so nothing after it is judged."""


@dataclass(slots=True)
class Call:
    hook: str
    entry: dict[str, Any]
    place: int
    """The index of its entry in the trace."""
    actions: list["Performed"] = field(default_factory=list)
    error: str | None = None
    """The tag that it threw."""

    def text(self, key: str) -> str | None:
        value = self.entry.get(key)
        return value if isinstance(value, str) else None


@dataclass(slots=True)
class Performed:
    """A command, at top level or in a script, and what came of it."""

    command: Command
    outcome: Outcome
    calls: list[Call]
    place: int | None
    """The index of its outcome in the trace. None at top level."""

    @property
    def failed(self) -> bool:
        return any(self.outcome.get(key) is not None for key in ("thrown", "error", "unsupported"))


class TraceReader:
    """Follows the scripts of a case. Each action but `throw` leaves one outcome, so there is one reading."""

    def __init__(self) -> None:
        self._scripts: dict[str, tuple[Sequence[Command], bool]] = {}
        self._trace: list[dict[str, Any]] = []
        self._at = 0

    def read(self, command: Command, outcome: Outcome) -> Performed:
        if command["op"] == "hook":
            self._scripts[command["hook"]] = command.get("do") or (), bool(command.get("once"))
        self._trace, self._at = [entry or {} for entry in outcome.get("trace") or ()], 0
        calls = list(self._calls(depth=0))
        if self._at < len(self._trace):
            raise CannotJudgeError
        return Performed(command, outcome, calls, None)

    def _calls(self, depth: int) -> Iterator[Call]:
        while self._at < len(self._trace) and (hook := self._trace[self._at].get("hook")) is not None:
            if hook not in self._scripts or depth > _DEEPEST:
                raise CannotJudgeError
            call = Call(hook, self._trace[self._at], self._at)
            self._at += 1
            script, once = self._scripts[hook]
            if once:
                self._scripts[hook] = (), False
            for action in script:
                if action["op"] == "throw":
                    call.error = action["tag"]
                    break
                call.actions.append(self._action(action, depth + 1))
            yield call

    def _action(self, action: Command, depth: int) -> Performed:
        calls = list(self._calls(depth))
        if self._at == len(self._trace):
            raise CannotJudgeError
        self._at += 1
        return Performed(action, self._trace[self._at - 1], calls, self._at - 1)
