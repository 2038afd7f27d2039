"""The cases of the FSM that reach a size limit, or a certain count."""

from functools import partial
from itertools import cycle, product
from typing import Literal

from tickspec.model import names
from tickspec.model.case_builder import GeneratorConfig
from tickspec.systematic.case import TELLING_COUNTS, WRAPPING_COUNTS, FixedCase, telling_indices
from tickspec.systematic.fsm.case import (
    CAUSES,
    FsmCase,
    guard,
    hooked_states,
    ring_of_guards,
)
from tickspec.systematic.fsm.events import open_case
from tickspec.systematic.fsm.visits import ask_is, guards_of, numbered_guards, open_with, states_of, take
from tickspec.systematic.sequences import de_bruijn


def many_states(every: bool, config: GeneratorConfig) -> FsmCase:
    """The guards from the telling states, or from `every` one. Then to the telling ones in the other ways."""
    case = FsmCase(config)
    rooms = [names.numbered_room(number) for number in range(case.model.limit("states"))]
    open_with(case, hooked_states(rooms), ring_of_guards(rooms), rooms[-1])
    telling = [rooms[index] for index in telling_indices(len(rooms))]
    for passing in guards_of(case):
        if every or passing["from"] in telling or passing["to"] in telling:
            take(case, passing)
    for cause, room in product(CAUSES[:2], () if every else telling):
        case.move(case.machine, cause, room)
        ask_is(case, telling)
    for unknown in () if every else names.near_misses(rooms[-1]):
        case.move(case.machine, "go", unknown)
    return case


def every_pair_of_states(config: GeneratorConfig) -> FsmCase:
    """Of twelve, whose indices can be joined to one text in two ways."""
    case = open_with(
        FsmCase(config), hooked_states([names.numbered_room(number) for number in range(12)]), []
    )
    case.send(case.listening(case.machine))
    rooms = states_of(case)
    for index in de_bruijn(len(rooms), 2):
        case.move(case.machine, "go", rooms[index])
    return case


def many_guards(from_one_state: bool, config: GeneratorConfig) -> FsmCase:
    case = FsmCase(config)
    sources = ("idle",) if from_one_state else ("idle", "*", "patrol", "idle", "idle")
    ends = zip(cycle(sources), cycle(("chase", "dead")), range(case.model.limit("guards")))
    open_with(case, hooked_states(names.FSM_STATES), numbered_guards([each[:2] for each in ends]))
    case.move(case.machine, "nothing")
    for index in telling_indices(len(guards_of(case)))[:3]:
        case.move(case.machine, "go", "idle")
        take(case, guards_of(case)[index])
    return case


def many_listeners(config: GeneratorConfig) -> FsmCase:
    case, handles = open_case(config), []
    for count in range(1, case.model.limit("listeners") + 1):
        handles.append(case.listen(case.machine))
        if count in TELLING_COUNTS:
            case.move(case.machine, "guard")
    case.move(case.machine, "guard")
    telling = [handles[index] for index in telling_indices(len(handles))]
    # Then most of the others go, so that a table may shrink.
    for leaving in (telling, [handle for handle in handles[:-20] if handle not in telling]):
        for handle in leaving:
            case.send({"op": "release", "handle": handle})
        case.move(case.machine, "guard")
    return case


def definitions_by_count(config: GeneratorConfig) -> FsmCase:
    """With exactly so many states and guards. The last guard leads to the last state, and then to none."""
    case = FsmCase(config)
    for count in TELLING_COUNTS[:10]:
        rooms = [names.numbered_room(number) for number in range(count)]
        states = [{"name": room} for room in rooms]
        guards = [guard(rooms[0], room, f"guard {at % 7 + 1}") for at, room in enumerate(rooms[1:])]
        open_with(case, states, [*guards, guard("*", rooms[-1], "last guard")])
        for passing in guards_of(case)[-1:]:
            take(case, passing)
            case.read_everything()
            wrong = [*guards_of(case)[:-1], passing | {"to": names.UNKNOWN}]
            case.send(case.building(states, []) | {"transitions": wrong})
    return case


def many_updates(shape: Literal["hooks", "guards", "transitions"], config: GeneratorConfig) -> FsmCase:
    """In a state that has only hooks, or only a guard from `*`, or with a transition in each."""
    case, two = FsmCase(config), names.FSM_STATES[:2]
    states = [{"name": name} for name in two] if shape == "guards" else hooked_states(two)
    guards = {"hooks": [], "guards": [guard("*", two[1], "wildcard")], "transitions": ring_of_guards(two)}
    open_with(case, states, guards[shape])
    for each in guards_of(case) if shape == "transitions" else ():
        case.script(each["when"], returns=True)
    for _ in range(case.model.limit("updates")):
        case.move(case.machine, "nothing")
    return case


def transitions_a_wrapping_count_apart(config: GeneratorConfig) -> FsmCase:
    """An update's number in a narrow integer is then the same for both."""
    case, two = FsmCase(config), names.FSM_STATES[:2]
    open_with(case, [{"name": name} for name in two], ring_of_guards(two))
    for updates in (1, *WRAPPING_COUNTS):
        for _ in range(updates - 1):
            case.move(case.machine, "nothing")
        case.move(case.machine, "guard")
        case.read_everything()
    return case


SIZES: list[FixedCase] = [
    partial(many_states, False),
    partial(many_guards, False),
    many_listeners,
    partial(many_updates, "guards"),
    definitions_by_count,
    every_pair_of_states,
    partial(many_guards, True),
    partial(many_states, True),
    partial(many_updates, "hooks"),
    partial(many_updates, "transitions"),
]
COUNTERS: list[FixedCase] = [transitions_a_wrapping_count_apart]
