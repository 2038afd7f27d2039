"""Cases that take hard names through everything, so that no two can be confused unseen."""

from collections.abc import Sequence
from itertools import permutations

from tickspec.fuzz.state.case import EDGES, PlannedTransition, StateCase
from tickspec.fuzz.state.tokens import TokenPlan
from tickspec.model import names


def visit_every_variant(
    case: StateCase, world: str, plans: Sequence[TokenPlan], *, repeat_requests: bool = False
) -> None:
    """Take the tokens through their variants side by side, past an entity for each transition."""
    frames: list[list[tuple[PlannedTransition, str]]] = [
        [] for _ in range(max(len(plan.variants) for plan in plans))
    ]
    for plan in plans:
        old = case.next_transition(world, plan).old
        for steps, new in zip(frames, case.choose.some(plan.variants, len(plan.variants)), strict=False):
            step, old = PlannedTransition(world, plan.token, old, new), new
            steps.append((step, case.spawn_scoped(step, case.choose.pick(EDGES))))
    for steps in frames:
        for step, entity in steps:
            case.ask_alive([entity])
            case.send(step.request(force=step.old == step.new))
        case.frame(world)
        if repeat_requests:
            for step, _ in steps:
                case.send(step.request())
            case.frame(world)
        for step, entity in steps:
            case.send(step.read("current"))
            case.send(step.read("previous"))
            case.ask_alive([entity])


def joined_names(case: StateCase, transition: PlannedTransition) -> None:
    case.watch_transitions(case.active_tokens)
    case.ask_every_label(case.active_tokens)
    visit_every_variant(case, transition.world, case.active_tokens)
    case.active_tokens = case.choose.some(case.active_tokens, 3)


def similar_names(case: StateCase, transition: PlannedTransition) -> None:
    plan = case.plan_of(transition)
    joined_names(case, transition)
    for old, new in permutations(plan.variants, 2):
        for variant in (old, new):
            case.send(PlannedTransition(transition.world, plan.token, variant, variant).request())
            case.frame(transition.world)
        case.send(transition.read("current"))
    for number, only in enumerate(plan.variants):
        token = names.numbered_token(number)
        case.send({"op": "define", "state": token, "variants": [only]})
        for other in plan.variants:
            case.send(PlannedTransition(transition.world, token, only, other).request())
