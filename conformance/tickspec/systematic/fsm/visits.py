"""What the fixed cases of the FSM have in common."""

from collections.abc import Sequence

from tickspec.systematic.fsm.case import (
    FsmCase,
    Record,
    guard,
)


def open_with(
    case: FsmCase, states: list[Record], guards: list[Record], initial: str | None = None
) -> FsmCase:
    case.machine = case.start(case.build(states, guards, initial))
    return case


def states_of(case: FsmCase) -> list[str]:
    return list(case.model.machines[case.machine].definition.states)


def guards_of(case: FsmCase) -> list[Record]:
    return case.model.machines[case.machine].definition.guards


def ask_is(case: FsmCase, states: Sequence[str]) -> None:
    for state in states:
        case.send({"op": "is", "machine": case.machine, "state": state})


def take_snapshot(case: FsmCase) -> None:
    case.send({"op": "snapshot", "machine": case.machine, "snapshot": case.new_name("snapshot")})


def take(case: FsmCase, passing: Record) -> None:
    if passing["from"] not in (case.current(case.machine), "*"):
        case.move(case.machine, "go", passing["from"])
    case.script(passing["when"], returns=True, once=True)
    case.move(case.machine, "nothing")


def numbered_guards(ends: Sequence[Sequence[str]]) -> list[Record]:
    return [guard(source, to, f"guard {number}") for number, (source, to) in enumerate(ends, 1)]
