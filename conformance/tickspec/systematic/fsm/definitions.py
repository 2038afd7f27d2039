"""The cases of the FSM that vary a definition, or what comes before the start."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import compress, permutations, product

from tickspec.model import names
from tickspec.model.case_builder import GeneratorConfig
from tickspec.systematic.case import FixedCase, LeftOutError
from tickspec.systematic.fsm.case import (
    CAUSES,
    STATE_HOOKS,
    FsmCase,
    Record,
    guard,
    hooked_states,
    ring_of_guards,
)
from tickspec.systematic.fsm.visits import guards_of, numbered_guards, open_with, take, take_snapshot

_THREE = _FIRST, _SECOND, _THIRD = names.FSM_STATES[:3]
# A ring; one function throughout; one target; states that nothing leads to; the same guard twice.
_VALID_GUARDS = [
    ring_of_guards(_THREE),
    [each | {"when": "guard"} for each in ring_of_guards(_THREE)],
    numbered_guards([("*", _THIRD), (_FIRST, _THIRD), (_SECOND, _THIRD), ("*", _THIRD)]),
    numbered_guards([(_SECOND, _THIRD), (_THIRD, _SECOND)]),
    [guard(_FIRST, _SECOND, "guard")] * 2,
]


def with_some_hooks(present: Sequence[bool], config: GeneratorConfig) -> FsmCase:
    """Two states with only these of their six hooks, to and fro in each way, with guards and without."""
    case, two = FsmCase(config), names.FSM_STATES[:2]
    states = [
        {key: state[key] for key in ("name", *compress(STATE_HOOKS, present[3 * at :]))}
        for at, state in enumerate(hooked_states(two))
    ]
    open_with(case, states, ring_of_guards(two))
    case.read_everything()
    case.send(case.listening(case.machine))
    for cause in ("go", "guard", "guard", "go"):
        case.move(case.machine, "nothing")
        case.move(case.machine, cause)
    open_with(case, states, [])
    for cause in ("return", "go", "go"):
        case.move(case.machine, "nothing")
        if cause == "return":
            case.move(case.machine, "go", case.current(case.machine))
            take_snapshot(case)
        case.move(case.machine, cause)
    return case


def _update_twin_from_first_guard(case: FsmCase) -> None:
    """The twin is in another state, so other guards apply to it."""
    twin = case.new_name("machine")
    if case.send({"op": "twin", "machine": twin, "of": case.machine}):
        case.call(case.starting(twin))
        case.move(twin, "go", "patrol")
        case.move(case.machine, "go", "idle")
        for first in [each for each in guards_of(case) if each["from"] in ("idle", "*")][:1]:
            case.script(first["when"], [case.update(twin)], once=True)
        case.move(case.machine, "nothing")


def with_guards(ends: Sequence[Sequence[str]], config: GeneratorConfig) -> FsmCase:
    """In each state none passes, and then each in turn."""
    case, states = FsmCase(config), names.FSM_STATES[:4]
    open_with(case, [{"name": name} for name in states], numbered_guards(ends))
    for state in (*states[:2], "attack"):
        case.move(case.machine, "go", state)
        case.move(case.machine, "nothing")
    for passing in guards_of(case):
        case.move(case.machine, "go", "idle")
        take(case, passing)
    # Nothing may lead out of the state that it is now in.
    case.move(case.machine, "nothing")
    take_snapshot(case)
    _update_twin_from_first_guard(case)
    # Guards to one state may be one function, which is still asked at each of its places.
    open_with(case, [{"name": name} for name in states], [guard(at, to, f"to {to}") for at, to in ends])
    case.move(case.machine, "nothing")
    return case


def with_one_name_changed(guards: list[Record], config: GeneratorConfig) -> FsmCase:
    """After a valid definition, the same with one name wrong, so that a remembered or skipped check shows."""
    case, states = FsmCase(config), hooked_states(_THREE)
    open_with(case, states, guards)
    valid = case.building(states, guards)
    listed, known = valid["states"], valid.get("transitions", [])
    changes: list[Record] = [{"initial": names.UNKNOWN}]
    for at, wrong in product(
        range(len(known)), ({"from": names.UNKNOWN}, {"to": names.UNKNOWN}, {"to": "*"})
    ):
        changes.append({"transitions": [*known[:at], known[at] | wrong, *known[at + 1 :]]})
    for at in range(len(listed)):
        changes.append({"states": [*listed[:at], listed[at] | {"name": names.UNKNOWN}, *listed[at + 1 :]]})
    for change in changes:
        case.send(valid | {"machine": case.new_name("machine")} | change)
    return case


def with_shared_hooks(config: GeneratorConfig) -> FsmCase:
    """One function serves every state, and one guards every transition."""
    case, three = FsmCase(config), names.FSM_STATES[:3]
    states = [{"name": name, **{kind: kind for kind in STATE_HOOKS}} for name in three]
    open_with(case, states, [guard(*ends, "guard") for ends in permutations(three, 2)])
    for cause in (*CAUSES, "guard", "guard"):
        case.move(case.machine, cause)
    return case


def with_the_same_names(config: GeneratorConfig) -> FsmCase:
    """Definitions with hooks of their own, and the same states in the same order or in another."""
    case = FsmCase(config)
    for number, order in enumerate([_THREE, *permutations(_THREE)]):
        prefix = f"machine {number}'s "
        open_with(case, hooked_states(order, prefix), ring_of_guards(order, prefix), _FIRST)
        for cause in CAUSES:
            case.move(case.machine, cause)
    return case


def passing_on_from_enter(is_heard: bool, config: GeneratorConfig) -> FsmCase:
    """Back or onwards, after each cause, with a guard from `*` as a fourth, and with each initial state."""
    case = FsmCase(config)
    for initial, cause, steps in product(_THREE, (*CAUSES, "wildcard"), (0, 2)):
        at = _THREE.index(initial)
        middle, last = _THREE[(at + 1) % 3], _THREE[(at + steps) % 3]
        guards = [guard("*", middle, "wildcard"), *ring_of_guards(_THREE)]
        machine = open_with(case, hooked_states(_THREE), guards, initial).machine
        if is_heard:
            case.send(case.listening(machine))
            case.send(once := case.listening(machine))
            case.script(once["hook"], [{"op": "release", "handle": once["handle"]}], once=True)
        case.move(machine, "nothing")
        take_snapshot(case)
        with suppress(LeftOutError):
            case.script(case.hook_of(machine, middle, "enter"), [case.go(machine, last)], once=True)
        if cause == "wildcard":
            case.script("wildcard", returns=True, once=True)
        case.move(machine, "nothing" if cause == "wildcard" else cause, middle)
        case.clear_unused_scripts()
        take_snapshot(case)
        case.move(machine, "nothing")
    return case


def with_listeners_before_the_start(config: GeneratorConfig) -> FsmCase:
    """Of two, each is released before the start, after it, or never. The machines share a definition."""
    case = FsmCase(config)
    for moments in product(("before", "after", "never"), repeat=2):
        twin = {"op": "twin", "machine": case.new_name("machine"), "of": case.machine}
        case.machine = twin["machine"] if case.send(twin) else case.build(hooked_states(_THREE), [])
        handles = [case.listen(case.machine) for _ in moments]
        for moment in ("before", "after"):
            for handle in compress(handles, (each == moment for each in moments)):
                case.send({"op": "release", "handle": handle})
            if moment == "before":
                case.start(case.machine)
        case.move(case.machine, "go")
    return case


_LONGER_LISTS = [
    [(source, "chase") for source in sources.split()]
    for sources in (
        "idle * * *",
        "* idle idle idle",
        "idle * idle *",
        "* * idle idle",
        "idle idle * *",
        "* * * idle patrol",
        "* * * * * patrol idle idle",
    )
]
_GUARD_ENDS = (("idle", "patrol"), ("idle", "chase"), ("patrol", "chase"), ("*", "chase"))
CASES: list[FixedCase] = [
    with_shared_hooks,
    *(partial(passing_on_from_enter, is_heard) for is_heard in (False, True)),
    with_listeners_before_the_start,
    with_the_same_names,
    *(partial(with_one_name_changed, guards) for guards in _VALID_GUARDS),
    *(partial(with_guards, ends) for ends in _LONGER_LISTS),
    *(partial(with_some_hooks, present) for present in product((False, True), repeat=6)),
    *(partial(with_guards, ends) for ends in product(_GUARD_ENDS, repeat=3)),
]
