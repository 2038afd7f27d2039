"""The cases of the FSM with names that are easily confused."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import cycle, permutations, product

from tickspec.model import names
from tickspec.model.case_builder import GeneratorConfig
from tickspec.model.fsm.commands import OPEN_NAMES
from tickspec.systematic.case import FixedCase, LeftOutError
from tickspec.systematic.fsm.case import (
    CAUSES,
    FsmCase,
    Record,
    guard,
    hooked_states,
    ring_of_guards,
)
from tickspec.systematic.fsm.events import open_case
from tickspec.systematic.fsm.visits import (
    ask_is,
    guards_of,
    numbered_guards,
    open_with,
    states_of,
    take,
    take_snapshot,
)

_SEPARATOR_BATCHES = 2


def similar_names(family: Sequence[str], config: GeneratorConfig) -> FsmCase:
    """Each name is a state, with a guard to each other. Then each is the only state of a machine."""
    family = [name for name in family if name not in OPEN_NAMES]
    case = FsmCase(config)
    open_with(case, hooked_states(family), numbered_guards(list(permutations(family, 2))))
    case.send(listening := case.listening(case.machine))
    for passing in guards_of(case)[:: len(family) - 2 or 1]:
        take(case, passing)
    for cause, name in product(CAUSES[:2], states_of(case)):
        case.move(case.machine, cause, name)
        ask_is(case, states_of(case) if cause == "go" else [name])
    case.send({"op": "release", "handle": listening["handle"]})
    for name in states_of(case):
        if case.state_after(case.machine, case.current(case.machine)) == name:
            case.move(case.machine, "go")
        with suppress(LeftOutError):
            case.call(case.passing_on(case.machine, name))
    case.clear_unused_scripts()
    for state, following in zip(hooked_states(family), [*family[1:], family[0]], strict=True):
        _try_unknown_names(case, state, family, following)
    return case


def every_odd_name(config: GeneratorConfig) -> FsmCase:
    """As the states of one machine, so that they meet in a table which is large enough to be searched."""
    odd = [name for name in names.all_odd_names() if name not in {*OPEN_NAMES, "*"}]
    case = open_with(FsmCase(config), hooked_states(odd), ring_of_guards(odd))
    for name, cause in zip(states_of(case)[::-1], cycle(CAUSES[:2]), strict=False):
        case.move(case.machine, cause, name)
        take_snapshot(case)
        case.move(case.machine, "nothing")
    for name in states_of(case)[::4]:
        if name[:-1] not in odd:
            case.move(case.machine, "go", name[:-1])
    return case


def _try_unknown_names(case: FsmCase, state: Record, targets: Sequence[str], wrong: str) -> None:
    building = case.building([state], [])
    if case.send(building) and case.send(case.starting(building["machine"])):
        for target in targets:
            case.send(case.go(building["machine"], target))
    name, hook = state["name"], state["update"]
    for change in (
        {"initial": wrong},
        {"transitions": [guard(wrong, name, hook)]},
        {"transitions": [guard(name, wrong, hook)]},
    ):
        case.send(building | {"machine": case.new_name("machine")} | change)


def names_near_a_state(config: GeneratorConfig) -> FsmCase:
    case = open_case(config)
    for cause, name in product(CAUSES[:2], (*names.near_misses(states_of(case)[-1]), "*")):
        case.move(case.machine, cause, name)
    return case


def joined_names(batch: int, config: GeneratorConfig) -> FsmCase:
    """Two guards whose ends give one text when they are joined."""
    ends = [
        pair
        for separator in names.SEPARATORS[batch::_SEPARATOR_BATCHES]
        for pair in ((f"idle{separator}and", "chase"), ("idle", f"and{separator}chase"))
    ]
    states = list(dict.fromkeys(name for pair in ends for name in pair))
    case = open_with(FsmCase(config), hooked_states(states), numbered_guards(ends))
    case.send(case.listening(case.machine))
    for passing in guards_of(case):
        take(case, passing)
    return case


CASES: list[FixedCase] = [
    names_near_a_state,
    every_odd_name,
    *(partial(joined_names, batch) for batch in range(_SEPARATOR_BATCHES)),
    *(partial(similar_names, family) for family in names.FAMILIES),
]
