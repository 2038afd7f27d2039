"""Cases with hard names, and with one machine used from inside another."""

from dataclasses import replace
from itertools import product
from typing import Any

from tickspec.fuzz.fsm.actions import return_from_update
from tickspec.fuzz.fsm.case import CONTEXTS, FsmCase
from tickspec.fuzz.fsm.definitions import MachinePlan
from tickspec.fuzz.fsm.machines import build, start
from tickspec.protocol import Command


def take_guard(case: FsmCase, guard: dict[str, Any]) -> None:
    case.builder.send_clearing_hooks(case.go(case.machine, guard["from"]))
    case.script(guard["when"], returns=True, once=True)
    case.advance(case.machine)


def nested_machines(case: FsmCase) -> None:
    """Each kind of hook moves a second machine in each way, which shows whatever the two share."""
    machine, count = case.machine, len(case.plans)
    build(case, case.special)
    if len(case.plans) == count:
        return
    start(case, other := list(case.plans)[-1])
    case.listen(other)
    listener = case.model.handles.get(case.listen(machine))
    for kind, way in product(range(5), ("go", "update", "guard", "stay")):
        first, last = case.guards_here(machine)
        here, there = case.state(machine, case.current(machine)), case.state(machine, last["to"])
        hooks = (here["update"], first["when"], here["exit"], there["enter"], listener and listener.hook)
        if hook := hooks[kind]:
            case.script(hook, [_call_that_moves(case, other, way)], once=True)
        case.script(last["when"], returns=True, once=True)
        case.advance(machine, CONTEXTS[0])
        case.observe()


def _call_that_moves(case: FsmCase, machine: str, way: str) -> Command:
    if way == "go":
        return case.go(machine, case.target(machine), CONTEXTS[1])
    if way == "update":
        update = case.state(machine, case.current(machine))["update"]
        case.script(update, returns=case.target(machine), once=True)
    elif way == "guard":
        case.script(case.choose.pick(case.guards_here(machine))["when"], returns=True, once=True)
    return case.update(machine, CONTEXTS[1])


def joined_names(case: FsmCase) -> None:
    case.listen(case.machine)
    for guard in case.plans[case.machine].guards:
        take_guard(case, guard)


def similar_names(case: FsmCase) -> None:
    joined_names(case)
    known = case.plans[case.machine]
    for name in known.favourites:
        return_from_update(case, name, once=True)
        case.ask_is(case.machine)
    for state in known.states:
        alone = MachinePlan(state["name"], [state], [], [])
        case.send(alone.build(machine := case.new_name("small machine")))
        case.send({"op": "start", "machine": machine, "context": case.context()})
        for other in known.favourites:
            case.send(case.go(machine, other))
        for other in case.choose.some([n for n in known.favourites if n != state["name"]], 2):
            guard = {"from": state["name"], "to": state["name"], "when": state["update"]}
            for wrong in (
                replace(alone, initial=other),
                *(replace(alone, guards=[{**guard, end: other}]) for end in ("from", "to")),
            ):
                case.send(wrong.build(case.new_name("wrong machine")))
