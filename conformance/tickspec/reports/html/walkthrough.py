"""A scenario as the reference runs it, in the form that the spec page steps through."""

from collections.abc import Iterator
from itertools import count, takewhile
from typing import Any

from tickspec.backends.step_recorder import StepRecorder, TokenValues, Values
from tickspec.spec.compiling import StepCompiler
from tickspec.spec.document import Scenario
from tickspec.spec.steps.text import as_json

Stop = dict[str, Any]
"""`line` is the index of the scenario's step. Within a frame there are `frame`, `token` and `step` too."""


def walkthrough(scenario: Scenario) -> list[Stop]:
    """It begins once the set-up is done and there is a world. A stop leaves out values that stay."""
    set_up = len(list(takewhile(lambda step: step.keyword in ("Given", "And"), scenario.steps)))
    stops: list[Stop] = []
    before: Stop = {}
    for place, values in _recorded(scenario):
        if stops or (place["line"] >= set_up - 1 and values.tokens):
            is_one_world = len({each.world for each in values.tokens}) == 1
            now = {
                "tokens": [_row(each, is_one_world) for each in values.tokens],
                "entities": values.entities,
            }
            changed = {key: value for key, value in now.items() if value != before.get(key)}
            stops.append(place | changed | ({"calls": values.calls} if values.calls else {}))
            before = now
    return stops


def _recorded(scenario: Scenario) -> Iterator[tuple[Stop, Values]]:
    compiler, recorder, frames = StepCompiler(), StepRecorder(), count(1)
    for line, step in enumerate(scenario.steps):
        done = len(compiler.plan)
        compiler.take(step)
        has_frames = False
        for planned in compiler.plan[done:]:
            recorded = recorder.run(planned.command)
            frame = next(frames) if planned.command["op"] == "frame" else 0
            has_frames |= bool(recorded)
            for each in recorded:
                yield {"line": line, "frame": frame, "token": each.token, "step": each.number}, each.values
        if not has_frames:
            yield {"line": line}, recorder.read()


def _row(values: TokenValues, is_one_world: bool) -> list[str]:
    name = as_json(values.token) + ("" if is_one_world else f" in {as_json(values.world)}")
    request = "none"
    if values.request:
        request = as_json(values.request["variant"]) + (", forced" if values.request["force"] else "")
    return [name, as_json(values.current), as_json(values.previous), request]
