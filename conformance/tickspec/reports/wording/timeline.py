"""A failure's commands, frame by frame."""

from dataclasses import dataclass, field

from tickspec.check.report import Failure
from tickspec.reports.wording.side_by_side import first_lines
from tickspec.reports.wording.text import one_line
from tickspec.spec.describing import describe_command, describe_outcome

_TICKS = {"frame": "Frame", "update": "Update"}
_MOST_CALLS = 12


@dataclass(frozen=True)
class TimelineEntry:
    command: str
    outcome: list[str]
    is_failing: bool


@dataclass(frozen=True)
class Frame:
    """A tick, and the commands that follow it before the next."""

    title: str
    entries: list[TimelineEntry] = field(default_factory=list)


def frame_titles(failure: Failure) -> list[str]:
    ticks = [_TICKS[each["op"]] for each in failure.commands[: failure.at + 1] if each["op"] in _TICKS]
    return [f"{tick} {number}" for number, tick in enumerate(ticks, 1)]


def timeline(failure: Failure) -> list[Frame]:
    frames, titles, hooks = [Frame("Setup")], iter(frame_titles(failure)), set()
    for at, command in enumerate(failure.commands[: failure.at + 1]):
        if command["op"] in _TICKS:
            frames.append(Frame(next(titles)))
        if command["op"] == "hook" and command["hook"] not in hooks:
            hooks.add(command["hook"])
            # A new function that does nothing needs no entry: the command that registers it names it.
            if command.keys() == {"op", "hook"} and at < failure.at:
                continue
        frames[-1].entries.append(
            TimelineEntry(describe_command(command), _outcome(failure, at), at == failure.at)
        )
    return [frame for frame in frames if frame.entries]


def _outcome(failure: Failure, at: int) -> list[str]:
    """Empty for a command that only succeeded."""
    outcome = failure.earlier[at] if at < len(failure.earlier) else {}
    if at == failure.at:
        outcome = failure.got
    if not outcome:
        return []
    command, scripts = failure.commands[at], failure.commands[:at] if outcome.get("trace") else []
    *calls, result = describe_outcome(outcome, command, scripts)
    is_usual = [result] == describe_outcome({}, command)
    return first_lines(calls, _MOST_CALLS) + ([] if is_usual else [one_line(result)])
