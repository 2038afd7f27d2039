"""Runs commands on the reference, and reads its values after each of the eight steps.

The steps are told apart by the numbered comments in `transition_states`, whose lines are traced. So the
reference needs no hook for this, and a game pays nothing.
"""

import inspect
import re
import sys
from dataclasses import dataclass
from functools import cache
from itertools import product
from types import FrameType
from typing import Any

from tickspec.backends.reference import backend
from tickspec.protocol import Command, Outcome
from tickstate.state.plugin import transition_states


@dataclass(frozen=True)
class TokenValues:
    token: str
    world: str
    current: str
    previous: str
    request: dict[str, Any] | None


@dataclass(frozen=True)
class Values:
    tokens: list[TokenValues]
    entities: dict[str, bool]
    """Whether each entity spawned so far is alive."""
    calls: list[str]
    """The functions that were called since the values were last read."""


@dataclass(frozen=True)
class RecordedStep:
    number: int
    token: str
    values: Values


@cache
def _steps_by_line() -> dict[int, int]:
    """0 for a line before the first step."""
    lines, first = inspect.getsourcelines(transition_states)
    steps, step = {}, 0
    for number, line in enumerate(lines, first):
        if comment := re.match(r"\s*# (\d)\. ", line):
            step = int(comment[1])
        steps[number] = step
    return steps


class StepRecorder:
    def __init__(self) -> None:
        self._backend = backend()
        self._commands: list[Command] = []
        """Those run so far, and the actions of their functions."""
        self._recorded: list[RecordedStep] = []
        self._running = (0, "")
        """The number of the step, and its token."""

    def run(self, command: Command) -> list[RecordedStep]:
        """The steps that the command ran, which are none unless it is a frame."""
        self._commands += [command, *command.get("do", ())]
        self._recorded = []
        other_tracer = sys.gettrace()
        sys.settrace(self._trace)
        try:
            self._backend.run([command])
        finally:
            sys.settrace(other_tracer)
        return self._recorded

    def _trace(self, frame: FrameType, event: str, _: object) -> Any:
        if frame.f_code is not transition_states.__code__:
            return None
        step = _steps_by_line()[frame.f_lineno] if event == "line" else 0
        if step != self._running[0]:
            if self._running[0]:
                self._recorded.append(RecordedStep(*self._running, self.read()))
            self._running = (step, frame.f_locals["token"].name if step else "")
        return self._trace

    def read(self) -> Values:
        # An outcome carries the calls since the one before, so this asks for nothing else.
        trace = self._outcome("codes").get("trace", ())
        tokens = []
        for world, token in product(self._named("world", "install", "app"), self._named("state", "define")):
            read = [self._outcome(op, world=world, state=token) for op in ("current", "previous", "pending")]
            if "value" in read[0]:
                tokens.append(TokenValues(token, world, *(each["value"] for each in read)))
        spawns = self._named("entity", "spawn").items()
        alive = {name: self._outcome("alive", world=spawn["world"], entity=name) for name, spawn in spawns}
        entities = {name: outcome["value"] for name, outcome in alive.items() if "value" in outcome}
        return Values(tokens, entities, [entry["hook"] for entry in trace if "hook" in entry])

    def _outcome(self, op: str, **arguments: str) -> Outcome:
        return self._backend.run([{"op": op, **arguments}])[0]

    def _named(self, key: str, *ops: str) -> dict[str, Command]:
        return {command[key]: command for command in self._commands if command["op"] in ops}
