"""The cases of the FSM that reach a size limit, use names that are easily confused, or vary a definition."""

from collections.abc import Sequence
from functools import partial
from itertools import compress, cycle, permutations, product

from tickspec.model import names
from tickspec.model.case_builder import GeneratorConfig
from tickspec.model.fsm.commands import OPEN_NAMES
from tickspec.systematic.case import WRAPPING_COUNTS, FixedCase, telling_indices
from tickspec.systematic.fsm.case import (
    CAUSES,
    STATE_HOOKS,
    FsmCase,
    Record,
    guard,
    hooked_states,
    ring_of_guards,
)
from tickspec.systematic.fsm.events import open_case

_SEPARATOR_BATCHES = 2


def _open_with(
    case: FsmCase, states: list[Record], guards: list[Record], initial: str | None = None
) -> FsmCase:
    case.machine = case.start(case.build(states, guards, initial))
    return case


def _states(case: FsmCase) -> list[str]:
    return list(case.model.machines[case.machine].definition.states)


def _guards(case: FsmCase) -> list[Record]:
    return case.model.machines[case.machine].definition.guards


def _ask_is(case: FsmCase, states: Sequence[str]) -> None:
    for state in states:
        case.send({"op": "is", "machine": case.machine, "state": state})


def _take(case: FsmCase, passing: Record) -> None:
    if passing["from"] not in (case.current(case.machine), "*"):
        case.move(case.machine, "go", passing["from"])
    case.script(passing["when"], returns=True, once=True)
    case.move(case.machine, "nothing")


def _numbered_guards(ends: Sequence[Sequence[str]]) -> list[Record]:
    return [guard(source, to, f"guard {number}") for number, (source, to) in enumerate(ends, 1)]


# Sizes


def many_states(every: bool, config: GeneratorConfig) -> FsmCase:
    """The guards from the telling states, or from `every` one. Then to the telling ones in the other ways."""
    case = FsmCase(config)
    rooms = [names.numbered_room(number) for number in range(case.model.limit("states"))]
    _open_with(case, hooked_states(rooms), ring_of_guards(rooms), rooms[-1])
    telling = [rooms[index] for index in telling_indices(len(rooms))]
    for passing in _guards(case):
        if every or passing["from"] in telling or passing["to"] in telling:
            _take(case, passing)
    for cause, room in product(CAUSES[:2], () if every else telling):
        case.move(case.machine, cause, room)
        _ask_is(case, telling)
    return case


def many_guards(from_one_state: bool, config: GeneratorConfig) -> FsmCase:
    case = FsmCase(config)
    sources = ("idle",) if from_one_state else ("idle", "*", "patrol", "idle", "idle")
    ends = zip(cycle(sources), cycle(("chase", "dead")), range(case.model.limit("guards")))
    _open_with(case, hooked_states(names.FSM_STATES), _numbered_guards([each[:2] for each in ends]))
    case.move(case.machine, "nothing")
    for index in telling_indices(len(_guards(case)))[:3]:
        case.move(case.machine, "go", "idle")
        _take(case, _guards(case)[index])
    return case


def many_listeners(config: GeneratorConfig) -> FsmCase:
    case, handles = open_case(config), []
    for count in range(1, case.model.limit("listeners") + 1):
        handles.append(case.listen(case.machine))
        if count in (8, 9, 16, 17):
            case.move(case.machine, "guard")
    case.move(case.machine, "guard")
    for index in telling_indices(len(handles)):
        case.send({"op": "release", "handle": handles[index]})
    return case


def many_updates(with_transitions: bool, config: GeneratorConfig) -> FsmCase:
    case, two = FsmCase(config), names.FSM_STATES[:2]
    _open_with(case, hooked_states(two), ring_of_guards(two) if with_transitions else [])
    for each in _guards(case):
        case.script(each["when"], returns=True)
    for _ in range(case.model.limit("updates")):
        case.move(case.machine, "nothing")
    return case


def transitions_a_wrapping_count_apart(config: GeneratorConfig) -> FsmCase:
    """An update's number in a narrow integer is then the same for both."""
    case, two = FsmCase(config), names.FSM_STATES[:2]
    _open_with(case, [{"name": name} for name in two], ring_of_guards(two))
    for updates in (1, *WRAPPING_COUNTS):
        for _ in range(updates - 1):
            case.move(case.machine, "nothing")
        case.move(case.machine, "guard")
        case.read_everything()
    return case


# Names


def similar_names(family: Sequence[str], config: GeneratorConfig) -> FsmCase:
    """Each name is a state, with a guard to each other. Then each is the only state of a machine."""
    family = [name for name in family if name not in OPEN_NAMES]
    case = FsmCase(config)
    _open_with(case, hooked_states(family), _numbered_guards(list(permutations(family, 2))))
    case.send(case.listening(case.machine))
    for passing in _guards(case)[:: len(family) - 2 or 1]:
        _take(case, passing)
    for cause, name in product(CAUSES[:2], _states(case)):
        case.move(case.machine, cause, name)
        _ask_is(case, _states(case) if cause == "go" else [name])
    for state, following in zip(hooked_states(family), [*family[1:], family[0]], strict=True):
        _try_unknown_names(case, state, family, following)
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
    for cause, name in product(CAUSES[:2], (*names.near_misses(_states(case)[-1]), "*")):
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
    case = _open_with(FsmCase(config), hooked_states(states), _numbered_guards(ends))
    for passing in _guards(case):
        _take(case, passing)
    return case


# Definitions


def with_some_hooks(present: Sequence[bool], config: GeneratorConfig) -> FsmCase:
    """Two states with only these of their six hooks, to and fro in each way."""
    case, two = FsmCase(config), names.FSM_STATES[:2]
    states = [
        {key: state[key] for key in ("name", *compress(STATE_HOOKS, present[3 * at :]))}
        for at, state in enumerate(hooked_states(two))
    ]
    _open_with(case, states, ring_of_guards(two))
    case.read_everything()
    case.send(case.listening(case.machine))
    for cause in ("go", "guard", "guard", "go"):
        case.move(case.machine, "nothing")
        case.move(case.machine, cause)
    return case


def with_guards(ends: Sequence[Sequence[str]], config: GeneratorConfig) -> FsmCase:
    """In each state none passes, and then each in turn."""
    case, states = FsmCase(config), names.FSM_STATES[:4]
    _open_with(case, [{"name": name} for name in states], _numbered_guards(ends))
    for state in (*states[:2], "attack"):
        case.move(case.machine, "go", state)
        case.move(case.machine, "nothing")
    for passing in _guards(case):
        case.move(case.machine, "go", "idle")
        _take(case, passing)
    return case


def with_one_name_changed(config: GeneratorConfig) -> FsmCase:
    """After a valid definition, the same with one name wrong, so that a remembered check shows."""
    case, three = FsmCase(config), names.FSM_STATES[:3]
    states, guards = hooked_states(three), ring_of_guards(three)
    _open_with(case, states, guards)
    valid = case.building(states, guards)
    listed, known = valid["states"], valid.get("transitions", [])
    changes: list[Record] = [{"initial": names.UNKNOWN}]
    for at, end in product(range(len(known)), ("from", "to")):
        changes.append({"transitions": [*known[:at], known[at] | {end: names.UNKNOWN}, *known[at + 1 :]]})
    for at in range(len(listed)):
        changes.append({"states": [*listed[:at], listed[at] | {"name": names.UNKNOWN}, *listed[at + 1 :]]})
    for change in changes:
        case.send(valid | {"machine": case.new_name("machine")} | change)
    return case


def with_shared_hooks(config: GeneratorConfig) -> FsmCase:
    """One function serves every state, and one guards every transition."""
    case, three = FsmCase(config), names.FSM_STATES[:3]
    states = [{"name": name, **{kind: kind for kind in STATE_HOOKS}} for name in three]
    _open_with(case, states, [guard(*ends, "guard") for ends in permutations(three, 2)])
    for cause in (*CAUSES, "guard", "guard"):
        case.move(case.machine, cause)
    return case


SIZES: list[FixedCase] = [
    partial(many_states, False),
    partial(many_guards, False),
    many_listeners,
    partial(many_updates, False),
    partial(many_guards, True),
    partial(many_updates, True),
    partial(many_states, True),
]
COUNTERS: list[FixedCase] = [transitions_a_wrapping_count_apart]
NAMES: list[FixedCase] = [
    names_near_a_state,
    *(partial(similar_names, family) for family in names.FAMILIES),
    *(partial(joined_names, batch) for batch in range(_SEPARATOR_BATCHES)),
]
_GUARD_ENDS = (("idle", "patrol"), ("idle", "chase"), ("patrol", "chase"), ("*", "chase"))
DEFINITIONS: list[FixedCase] = [
    with_shared_hooks,
    with_one_name_changed,
    *(partial(with_some_hooks, present) for present in product((False, True), repeat=6)),
    *(partial(with_guards, ends) for ends in product(_GUARD_ENDS, repeat=3)),
]
