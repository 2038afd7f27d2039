"""The cases that vary the order in which systems are added, and their constraints."""

from collections.abc import Sequence
from functools import partial
from itertools import permutations, product

from tickspec.model import names
from tickspec.model.case_builder import GeneratorConfig, command
from tickspec.model.state.schedule import INPUT, TRANSFORMS, TRANSITIONS
from tickspec.systematic.case import FixedCase
from tickspec.systematic.state.case import StateCase


def _open(config: GeneratorConfig) -> StateCase:
    """Its world has no plugin yet, if there can be such a world."""
    case = StateCase(config, {"Level": names.VARIANTS[:2]})
    if "state.worlds" in config.allowed.capabilities:
        case.world = case.add_world(installed=False)
    return case


def anchors_with_constraints(order: Sequence[str], side: str, config: GeneratorConfig) -> StateCase:
    """The plugin and the anchors come in this order, and each anchor also has a constraint of its own."""
    case = _open(config)
    hook = case.script("routine", [{"op": "current", "world": case.world, "state": "Level"}])
    system = {"op": "system", "world": case.world, "hook": hook}
    case.require(system | {"system": "physics"})
    for name in order:
        if name != TRANSITIONS:
            case.require(system | {"system": name, side: ["physics"]})
        elif not case.model.worlds[case.world].installed:
            case.install(case.world)
    case.perform(case.next_transition(0))
    return case


def _add(case: StateCase, name: str, before: Sequence[str] = (), after: Sequence[str] = ()) -> None:
    hook = case.script(name, [{"op": "current", "world": case.world, "state": "Level"}])
    case.send(command("system", world=case.world, system=name, hook=hook, before=[*before], after=[*after]))


def _install_and_run(case: StateCase) -> None:
    """Also after a late token, for which the plugin may add its system anew."""
    if not case.model.worlds[case.world].installed:
        case.install(case.world)
    case.perform(case.next_transition(0))
    case.define(case.unused_token(), names.VARIANTS[:2])
    case.perform(case.next_transition(0))


def every_constraint_from_both_sides(order: Sequence[str], config: GeneratorConfig) -> StateCase:
    """Added in this order, each system names all the others, or those that the host lets it name."""
    case, added = _open(config), {TRANSITIONS}
    for name in order:
        at = _RUNNING_ORDER.index(name)
        named = set(_RUNNING_ORDER) if config.allowed.absent_systems else added
        before, after = _RUNNING_ORDER[at + 1 :], _RUNNING_ORDER[:at]
        _add(
            case, name, [each for each in before if each in named], [each for each in after if each in named]
        )
        added.add(name)
    _install_and_run(case)
    return case


def worlds_with_the_same_systems(config: GeneratorConfig) -> StateCase:
    """Each has them in another order. Where the host allows it, their lists begin with absent anchors."""
    case = StateCase(config, {"Level": names.VARIANTS[:2]})
    first, last = ([INPUT], [TRANSFORMS]) if config.allowed.absent_systems else ([], [])
    for number, (early, late) in enumerate([("think", "draw"), ("draw", "think")] * 2):
        if number and "state.worlds" not in config.allowed.capabilities:
            break
        case.world = case.add_world(installed=number < 2) if number else case.world
        constraints = {early: {"before": [*last, TRANSITIONS]}, late: {"after": [*first, TRANSITIONS]}}
        for name in sorted(constraints):
            _add(case, name, **constraints[name])
        _install_and_run(case)
    return case


def set_up_in_order(order: Sequence[str], config: GeneratorConfig) -> StateCase:
    """The plugin, the first token and the anchors come in this order, with a frame after each."""
    case = StateCase(config, {})
    if "state.worlds" in config.allowed.capabilities:
        case.world = case.add_world(installed=False)
    entity = case.spawn(case.world)
    for name in order:
        if name == "token":
            if case.define("Level", names.VARIANTS[:2]):
                case.tokens = ["Level"]
        elif name != TRANSITIONS:
            case.send({"op": "system", "world": case.world, "system": name, "hook": case.script(name)})
        elif not case.model.worlds[case.world].installed:
            case.install(case.world)
        case.send(case.frame())
    step = case.next_transition(0)
    case.subscribe(step, "enter")
    case.send(step.scope(entity, "exit"))
    case.perform(step)
    return case


def a_late_system_orders_two_others(side: str, config: GeneratorConfig) -> StateCase:
    """After a frame, one system comes without a constraint, and a second ties it to the transitions."""
    case = StateCase(config, {"Level": names.VARIANTS[:2]})
    case.perform(case.next_transition(0))
    _add(case, "physics")
    _add(case, "think", **{side: [TRANSITIONS], "after" if side == "before" else "before": ["physics"]})
    case.perform(case.next_transition(0))
    return case


_RUNNING_ORDER = (INPUT, "think", TRANSITIONS, "draw", TRANSFORMS)
CASES: list[FixedCase] = [
    *(
        partial(anchors_with_constraints, order, side)
        for order, side in product(permutations((TRANSITIONS, TRANSFORMS, INPUT)), ("after", "before"))
    ),
    partial(every_constraint_from_both_sides, (INPUT, "think", "draw", TRANSFORMS)),
    partial(every_constraint_from_both_sides, (TRANSFORMS, "draw", "think", INPUT)),
    partial(every_constraint_from_both_sides, ("draw", INPUT, TRANSFORMS, "think")),
    worlds_with_the_same_systems,
    *(partial(a_late_system_orders_two_others, side) for side in ("before", "after")),
    *(partial(set_up_in_order, order) for order in permutations(("token", TRANSITIONS, TRANSFORMS, INPUT))),
]
