"""A failure's commands, frame by frame."""

from dataclasses import dataclass, field

from tickspec.check.report import Failure
from tickspec.reports.difference import Row, first_lines, side_by_side
from tickspec.reports.text import one_line
from tickspec.spec.describing import describe_command, describe_outcome

_TICKS = {"frame": "Frame", "update": "Update"}
_CONTEXT = 12


@dataclass(frozen=True)
class Moment:
    command: str
    outcome: list[str]
    """What came of a command before the failing one."""
    difference: list[Row]
    """Expected beside got, for the failing command."""


@dataclass(frozen=True)
class Frame:
    """A tick, and the commands that follow it before the next."""

    title: str
    moments: list[Moment] = field(default_factory=list)


def timeline(failure: Failure) -> list[Frame]:
    frames = [Frame("Setup")]
    for at, command in enumerate(failure.commands[: failure.at + 1]):
        if command["op"] in _TICKS:
            frames.append(Frame(f"{_TICKS[command['op']]} {len(frames)}"))
        difference = side_by_side(failure, _CONTEXT) if at == failure.at else []
        frames[-1].moments.append(Moment(describe_command(command), _outcome(failure, at), difference))
    return [frame for frame in frames if frame.moments]


def _outcome(failure: Failure, at: int) -> list[str]:
    """That a command simply succeeded goes without saying."""
    outcome = failure.earlier[at] if at < len(failure.earlier) else {}
    if not outcome:
        return []
    command, scripts = failure.commands[at], failure.commands[:at] if outcome.get("trace") else []
    *calls, result = describe_outcome(outcome, command, scripts)
    lines = first_lines(calls, _CONTEXT) + ([] if [result] == describe_outcome({}, command) else [result])
    return list(map(one_line, lines))
