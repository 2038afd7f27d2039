"""What the fixed cases of world states have in common."""

from collections.abc import Sequence
from itertools import cycle, pairwise

from tickspec.systematic.state.case import EDGES, StateCase, Transition


def ask_alive(case: StateCase, entities: Sequence[str]) -> None:
    for entity in entities:
        case.send({"op": "alive", "world": case.world, "entity": entity})


def read_tokens(case: StateCase, op: str, tokens: Sequence[str]) -> None:
    for token in tokens:
        case.send({"op": op, "world": case.world, "state": token})


def step_to(case: StateCase, token: str, new: str) -> Transition:
    return Transition(case.world, token, case.model.worlds[case.world].slots[token].current, new)


def visit_every_variant(case: StateCase, *, labels: bool, both_edges: bool = False) -> None:
    """All tokens side by side. Each variant has a callback and a scoped entity, on alternate edges."""
    routes = [
        [Transition(case.world, token, *ends) for ends in pairwise([*variants, variants[0]])]
        for token, variants in case.variants.items()
    ]
    steps = [step for route in routes for step in route]
    for step, edge in zip(reversed(steps), cycle(("exit", "exit", "enter")), strict=False):
        case.subscribe(step, edge)
    for step in steps if labels else ():
        for edge in EDGES:
            case.send({"op": "label", **step.key(edge)})
    edges = cycle([EDGES] if both_edges else [EDGES[:1], EDGES[1:]])
    entities = {step: [case.spawn_scoped(step, edge) for edge in next(edges)] for step in steps}
    for at in range(max(map(len, routes), default=0)):
        due = [route[at] for route in routes if at < len(route)]
        ask_alive(case, [entity for step in due for entity in entities[step]])
        case.perform(*due)
        read_tokens(case, ("current", "previous")[at % 2], [step.token for step in due])
        ask_alive(case, [entity for step in due for entity in entities[step]])
