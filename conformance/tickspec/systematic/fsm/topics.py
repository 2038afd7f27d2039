"""The topics of the FSM: the events whose every run is made."""

from collections.abc import Callable
from functools import partial

from tickspec.model import names
from tickspec.model.case_builder import GeneratorConfig
from tickspec.model.fsm.commands import OPEN_NAMES
from tickspec.protocol import Command
from tickspec.systematic.case import Event, Topic, named
from tickspec.systematic.fsm.case import Action, FsmCase
from tickspec.systematic.fsm.events import EVENTS, listen, open_case


def _open(config: GeneratorConfig, number: int) -> FsmCase:
    """Every second has odd names."""
    if number % 2 and "fsm.any-text" not in config.allowed.failed:
        return open_case(config, names.three_odd_names(number // 2, but=OPEN_NAMES))
    return open_case(config)


def _open_with_listener(config: GeneratorConfig, number: int) -> FsmCase:
    case = _open(config, number)
    case.send(case.listening(case.machine))
    return case


def _in_its_own_call(event: Event[FsmCase]) -> Event[FsmCase]:
    """For one whose script would make a situation together with another."""
    return Event(event.name, partial(_between_calls, happen=event.happen))


def _between_calls(case: FsmCase, happen: Callable[[FsmCase], None]) -> None:
    case.run_scheduled()
    happen(case)
    case.run_scheduled()


def _listen_for_one_call(case: FsmCase) -> list[Command]:
    [listening] = listen(case)
    case.script(listening["hook"], [{"op": "release", "handle": listening["handle"]}], once=True)
    return [listening]


def _release(at: int, case: FsmCase) -> list[Command]:
    known = case.model.handles
    case.handles = [name for name in case.handles if name in known and not known[name].released]
    if not case.handles:
        case.require(*listen(case))
    return [{"op": "release", "handle": case.handles.pop(min(at, len(case.handles) - 1))}]


_ON_LISTENERS: dict[str, Action] = {
    "listen for one call": _listen_for_one_call,
    "release the first": partial(_release, 0),
    "release the second": partial(_release, 1),
    "release the last": partial(_release, -1),
}

_CALLS = [
    *("update", "update by 0", "pass a guard", "pass a guard by 0", "return the new state", "return unknown"),
    *("go to the new state", "go to the old state", "go to a third state", "go to unknown", "read"),
]
_GOING_BACK = ["enter by guard: go to the old state", "enter by go: go to the old state"]
_MACHINES = [
    *("go to the new state", "move twin by go", "update twin", "start twin"),
    *("update by guard: update twin", "guard by guard: update twin", "exit by guard: move twin by go"),
    "exit by guard: move other by go",
]
TOPICS = {
    "calls": Topic(_open, [*named(_CALLS, EVENTS), *map(_in_its_own_call, named(_GOING_BACK, EVENTS))]),
    "listeners": Topic(
        _open,
        [
            *named(["listen", "go to the new state", "pass a guard", "release on twin"], EVENTS),
            *(Event(name, partial(FsmCase.do, action=action)) for name, action in _ON_LISTENERS.items()),
        ],
    ),
    "machines": Topic(
        _open_with_listener,
        [
            *named(_MACHINES, EVENTS),
            *map(_in_its_own_call, named(["listener by guard: move other twice"], EVENTS)),
        ],
    ),
}
