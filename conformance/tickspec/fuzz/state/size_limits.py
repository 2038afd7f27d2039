"""Cases that reach the sizes which the rules of world states promise."""

from tickspec.fuzz.state.actions import chain_requests
from tickspec.fuzz.state.case import EDGES, PlannedTransition, StateCase
from tickspec.fuzz.state.edge_cases import visit_every_variant
from tickspec.fuzz.state.tokens import TokenPlan
from tickspec.model import names
from tickspec.model.state.data import Registration

_EDGE_CHOICES = (EDGES[:1], EDGES[1:], EDGES)


def _size(case: StateCase, thing: str) -> int:
    return case.special.size(case.choose, case.model.left[thing])


def _there_and_back(case: StateCase, transition: PlannedTransition) -> None:
    case.perform(transition)
    case.perform(PlannedTransition(transition.world, transition.token, transition.new, transition.old))


def many_tokens(case: StateCase, transition: PlannedTransition) -> None:
    plans = [TokenPlan(token, variants, variants) for token, variants in case.model.tokens.items()]
    transitions = [
        case.next_transition(transition.world, plan) for plan in case.choose.some(plans, len(plans))
    ]
    shared = case.spawn(transition.world)
    for each in transitions:
        case.add_passive_callback(each, case.choose.pick(EDGES))
        case.spawn_scoped(each, case.choose.pick(EDGES))
        case.send(each.scope(shared, "exit"))
    for each in transitions[: case.special.rotate((len(transitions), len(transitions) // 2))]:
        case.send(each.request(force=case.forced()))
    case.frame(transition.world)
    case.read_tokens(list(case.model.tokens))
    case.ask_alive(case.entities)
    chain_requests(case, [case.next_transition(transition.world, plan) for plan in plans])
    case.read_tokens(list(case.model.tokens))


def many_variants(case: StateCase, transition: PlannedTransition) -> None:
    plan = max(case.active_tokens, key=lambda each: len(each.variants))
    case.watch_transitions(case.active_tokens)
    case.ask_every_label(case.active_tokens)
    transition = case.next_transition(transition.world, plan)
    for variant in plan.favourites:
        step = PlannedTransition(transition.world, plan.token, variant, variant)
        case.send({**step.read("marker"), "entity": case.spawn_scoped(step, case.choose.pick(EDGES))})
    edge = case.special.rotate(EDGES)
    for variant in plan.variants[::-1]:
        case.add_passive_callback(PlannedTransition(transition.world, plan.token, variant, variant), edge)
    visit_every_variant(case, transition.world, [plan], repeat_requests=True)
    for number, repeated in enumerate(plan.variants[-3:-1] + plan.favourites, 1):
        case.send(
            {
                "op": "define",
                "state": names.numbered_token(number),
                "variants": [*plan.variants[:-1], repeated],
            }
        )


def many_callbacks(case: StateCase, transition: PlannedTransition) -> None:
    edges = case.special.rotate(_EDGE_CHOICES)
    count = _size(case, "callbacks")
    handles = [case.add_passive_callback(transition, case.choose.pick(edges)) for _ in range(count)]
    _there_and_back(case, transition)
    for place in case.choose.places(count, case.choose.between(1, 4)) if count else ():
        held = case.model.handles.get(handles[place])
        release = {"op": "release", "handle": handles[place]}
        if isinstance(held, Registration) and case.choose.percent(30):
            case.script(held.hook, [release], once=True)
        else:
            case.send(release)
    _there_and_back(case, transition)
    case.perform(transition)
    # Hundreds of calls in every later transition would only cost time.
    for handle in case.choose.some(handles, count - 2):
        case.send({"op": "release", "handle": handle})


def many_entities(case: StateCase, transition: PlannedTransition) -> None:
    edges = case.special.rotate(_EDGE_CHOICES)
    mixed = edges == EDGES and case.choose.percent(50)
    entities = [
        case.spawn_scoped(
            case.any_transition(transition.world) if mixed else transition, case.choose.pick(edges)
        )
        for _ in range(_size(case, "scopes"))
    ]
    case.spawn(transition.world)
    for entity in case.choose.some(entities, case.choose.pick((0, 0, 3, 40))):
        case.send({"op": "despawn", "world": transition.world, "entity": entity})
        case.spawn(transition.world)
    case.perform(transition)
    case.ask_alive(case.entities)
    del case.entities[:-8]


def many_idle_frames(case: StateCase, transition: PlannedTransition) -> None:
    case.add_passive_callback(transition, "enter")
    case.perform(transition)
    case.perform(case.next_transition(transition.world, case.plan_of(transition)))
    if case.next_transition(transition.world, case.plan_of(transition)).old == transition.new:
        case.perform(PlannedTransition(transition.world, transition.token, transition.new, transition.old))
    onward = case.next_transition(transition.world, case.plan_of(transition))
    case.spawn_scoped(onward, case.choose.pick(EDGES))
    for _ in range(_size(case, "frames") - 20):
        case.frame(transition.world)
    case.observe()
    case.send(onward.request(force=onward.old == onward.new or case.special.rotate((False, True))))
    case.frame(transition.world)


def many_transitions(case: StateCase, transition: PlannedTransition) -> None:
    plan = case.plan_of(transition)
    for edge in EDGES:
        case.add_passive_callback(transition, edge)
    with_scopes, read = case.special.rotate(((True, "current"), (False, "previous")))
    _chain_two_variants(case, transition, frames=min(300, case.model.left["frames"] // 3))
    for _ in range(_size(case, "frames") - 20):
        transition = case.next_transition(transition.world, plan)
        entities = [case.spawn_scoped(transition, case.choose.pick(EDGES))] if with_scopes else []
        if not case.perform(transition):
            break
        case.send(transition.read(read))
        case.ask_alive(entities)
    del case.entities[:-8]


def _chain_two_variants(case: StateCase, transition: PlannedTransition, frames: int) -> None:
    """Callbacks keep the token going, with no request from outside."""
    back, handles = PlannedTransition(transition.world, transition.token, transition.new, transition.old), []
    for step, onward in ((transition, back), (back, transition)) if transition.old != transition.new else ():
        handles.append(case.new_name("handle"))
        case.send(
            step.subscribe("enter", case.script(case.new_name("callback"), [onward.request()]), handles[-1])
        )
    case.send(transition.request())
    for _ in range(frames):
        case.frame(transition.world)
    for handle in handles:
        case.send({"op": "release", "handle": handle})


def many_replacements(case: StateCase, transition: PlannedTransition) -> None:
    """Things come and go, so counters grow and ids are used again while few are alive."""
    edge = case.choose.pick(EDGES)
    case.add_passive_callback(transition, edge)
    oldest = [case.spawn_scoped(transition, edge), case.spawn(transition.world)]
    for _ in range(_size(case, "callbacks") - 4):
        case.send({"op": "release", "handle": case.add_passive_callback(transition, edge)})
        case.send({"op": "despawn", "world": transition.world, "entity": case.spawn_scoped(transition, edge)})
        case.send(case.next_transition(transition.world, case.plan_of(transition)).request())
    case.add_passive_callback(transition, edge)
    case.entities[-4:] = oldest
    case.spawn(transition.world)
    case.spawn_scoped(transition, edge)
    case.perform(transition)
