"""The usual actions of a seeded case of world states."""

from collections.abc import Callable
from itertools import pairwise

from tickspec.fuzz.state.case import EDGES, PlannedTransition, StateCase
from tickspec.fuzz.state.scripts import (
    add_callback,
    despawn_and_spawn,
    do_and_undo,
    spawn_and_scope,
    write_script,
)
from tickspec.fuzz.state.worlds import (
    add_system,
    add_world,
    add_world_with_systems,
    define_late,
    dispose,
    install_plugin,
    mirror_systems,
)
from tickspec.model import names
from tickspec.model.case_builder import command
from tickspec.model.state.data import Registration
from tickspec.model.state.schedule import TRANSITIONS


def busy_transition(case: StateCase) -> None:
    """Give a transition something to do in its steps, then run it."""
    transition = case.next_transition()
    if case.choose.percent(15):
        transition = PlannedTransition(transition.world, transition.token, transition.old, transition.old)
    _add_scopes_and_callbacks(case, transition)
    case.send(transition.request(force=transition.old == transition.new or case.forced()))
    case.frame(transition.world)
    if case.choose.percent(25):
        case.observe()
        case.perform(PlannedTransition(transition.world, transition.token, transition.new, transition.old))
        case.perform(transition)


def _add_scopes_and_callbacks(case: StateCase, transition: PlannedTransition) -> None:
    for edge in EDGES:
        for _ in range(case.choose.pick((0, 1, 1, 0, 2, 3))):
            case.send(transition.scope(case.spawn(transition.world), edge))
    for edge in EDGES:
        for _ in range(case.choose.pick((0, 1, 1, 0, 2, 3))):
            add_callback(case, transition, edge)
    if case.choose.percent(10):
        shared = case.script(case.new_name("callback"))
        for edge in EDGES:
            case.send(transition.subscribe(edge, shared, case.new_name("handle")))


def plain_transition(case: StateCase) -> None:
    transition = case.next_transition()
    case.send(transition.request(force=case.forced()))
    case.frame(transition.world)


def transition_every_token(case: StateCase) -> None:
    world = case.any_world()
    case.due = [case.next_transition(world, plan) for plan in case.choose.some(case.active_tokens, 5)]
    shared = case.script(case.new_name("callback")) if case.choose.percent(10) else None
    for transition in case.due:
        if case.choose.percent(30):
            case.spawn_scoped(transition, case.choose.pick(EDGES))
    for transition in case.due:
        if shared:
            case.send(transition.subscribe(case.choose.pick(EDGES), shared, case.new_name("handle")))
        elif case.choose.percent(60):
            add_callback(case, transition, case.choose.pick(EDGES))
        case.send(transition.request(force=case.forced()))
    case.due = []
    case.frame(world)


def interfere(case: StateCase) -> None:
    """A system or another token's callback acts on a transition that is due in the same frame."""
    world = case.any_world()
    *others, transition = (
        case.next_transition(world, plan) for plan in case.choose.some(case.active_tokens, 2)
    )
    case.watch_transitions([case.plan_of(transition)] if case.choose.percent(30) else [])
    case.spawn_scoped(transition, case.choose.pick(EDGES))
    script = case.choose.pick((spawn_and_scope, spawn_and_scope, despawn_and_spawn, do_and_undo))(
        case, transition
    )
    hook = case.script(case.new_name("callback"), script, once=True)
    if case.choose.percent(40):
        write_script(case, hook, transition, system=True)
    if others and case.choose.percent(70):
        case.send(others[0].subscribe(case.choose.pick(EDGES), hook, case.new_name("handle")))
        case.send(others[0].request())
    elif case.model.worlds[world].installed and not case.model.worlds[world].systems:
        case.send(
            command("system", world=world, system=case.new_name("system"), hook=hook, before=[TRANSITIONS])
        )
    case.perform(transition)


def request_from_callbacks(case: StateCase) -> None:
    world = case.any_world()
    plans = case.active_tokens[:5] if case.choose.percent(50) else case.choose.some(case.active_tokens, 5)
    chain_requests(case, [case.next_transition(world, plan) for plan in plans])


def chain_requests(case: StateCase, transitions: list[PlannedTransition]) -> None:
    """Request the first, and have a callback of each request the next."""
    for transition, following in pairwise(transitions):
        hook = case.script(
            case.new_name("callback"),
            [following.request(force=following.old == following.new or case.forced())],
            once=True,
        )
        case.send(transition.subscribe(case.choose.pick(EDGES), hook, case.new_name("handle")))
    case.perform(transitions[0])


def revisit(case: StateCase) -> None:
    """Go back and forth, or force the same variant, several times over."""
    transition = case.next_transition()
    with_scopes = case.choose.percent(50)
    for _ in range(case.choose.between(2, 6)):
        if with_scopes:
            case.send(transition.scope(case.spawn(transition.world), case.choose.pick(EDGES)))
        case.send(transition.request(force=transition.old == transition.new))
        case.frame(transition.world)
        transition = PlannedTransition(transition.world, transition.token, transition.new, transition.old)


def request(case: StateCase) -> None:
    transition = case.next_transition()
    for _ in range(case.choose.pick((1, 1, 2, 3))):
        variant = case.choose.pick(
            (transition.new, transition.old, case.choose.pick(case.plan_of(transition).variants))
        )
        case.send(
            PlannedTransition(transition.world, transition.token, transition.old, variant).request(
                force=case.choose.percent(35)
            )
        )


def run_frame(case: StateCase) -> None:
    world = case.any_world()
    for _ in range(case.choose.pick((1, 1, 1, 2, 4))):
        case.frame(world)


def subscribe(case: StateCase) -> None:
    add_callback(case, case.any_transition(), case.choose.pick(EDGES))


def _registrations(case: StateCase) -> dict[str, Registration]:
    return {name: held for name, held in case.model.handles.items() if isinstance(held, Registration)}


def share_callback(case: StateCase) -> None:
    """Add a function again: elsewhere, or where it has been released."""
    for held in case.choose.some(_registrations(case).values(), 1):
        token, edge, variant = held.key
        transition = (
            PlannedTransition("", token, variant, variant)
            if case.choose.percent(50)
            else case.any_transition()
        )
        edge = case.choose.pick((edge, *EDGES))
        case.send(transition.subscribe(edge, held.hook, case.new_name("handle")))


def rewrite_script(case: StateCase) -> None:
    tokens = {plan.token: plan for plan in case.active_tokens}
    for handle, held in case.choose.some(_registrations(case).items(), 1):
        if plan := tokens.get(held.key[0]):
            write_script(case, held.hook, case.next_transition(plan=plan), None if held.released else handle)


def release(case: StateCase) -> None:
    for handle in case.choose.some(case.live_handles(), case.choose.pick((1, 1, 2, 3))):
        case.send({"op": "release", "handle": handle})


def scope(case: StateCase) -> None:
    transition = case.any_transition() if case.choose.percent(50) else case.next_transition()
    entity = case.spawn(transition.world)
    if "scope.unknown-variant" in case.situations:
        case.send(
            PlannedTransition(transition.world, transition.token, names.UNKNOWN, names.UNKNOWN).scope(
                entity, "exit"
            )
        )
    if case.choose.percent(85):
        case.send(transition.scope(entity, case.choose.pick(EDGES)))
    _read_markers(case, transition.world, entity)


def scope_again(case: StateCase) -> None:
    transition = case.next_transition()
    for entity in case.choose.some(case.recent_entities(transition.world, alive=True), 2):
        case.send(transition.scope(entity, case.choose.pick(EDGES)))
        _read_markers(case, transition.world, entity)


def _read_markers(case: StateCase, world: str, entity: str) -> None:
    if "state.inspect" in case.capabilities and case.choose.percent(50):
        for plan in case.active_tokens:
            case.send({"op": "marker", "world": world, "entity": entity, "state": plan.token})


def despawn(case: StateCase) -> None:
    """And often spawn another, which may get the same id."""
    transition = case.next_transition()
    for entity in case.choose.some(case.recent_entities(transition.world), case.choose.pick((1, 1, 2))):
        case.send({"op": "despawn", "world": transition.world, "entity": entity})
        if case.choose.percent(60):
            successor = case.spawn(transition.world)
            _read_markers(case, transition.world, successor)
            if case.choose.percent(40):
                case.send(case.any_transition(transition.world).scope(successor, case.choose.pick(EDGES)))


def despawn_from_the_middle(case: StateCase) -> None:
    """Take entities from the middle of one scope's storage, and see that the rest still go."""
    transition, edge = case.next_transition(), case.choose.pick(EDGES)
    for _ in range(case.choose.pick((1, 1, 2))):
        entities = [case.spawn_scoped(transition, edge) for _ in range(case.choose.between(3, 5))]
        for entity in case.choose.some(entities, case.choose.between(1, 3)):
            case.send({"op": "despawn", "world": transition.world, "entity": entity})
            if case.choose.percent(40):
                case.spawn_scoped(transition, case.choose.pick(EDGES))
    case.perform(transition)


def request_wrongly(case: StateCase) -> None:
    transition = case.next_transition()
    if case.choose.percent(50):
        case.send(transition.request(force=case.forced()))
    foreign = case.choose.pick(case.choose.pick(case.active_tokens).variants)
    near = case.choose.some((*names.near_misses(transition.new), "", "__proto__", transition.token), 4)
    for wrong in case.choose.pick(([names.UNKNOWN], [foreign], near)):
        case.send(
            PlannedTransition(transition.world, transition.token, transition.old, wrong).request(
                force=case.choose.percent(40)
            )
        )


def define_wrongly(case: StateCase) -> None:
    plan = case.choose.pick(case.active_tokens)
    usable = case.choose.pick((plan.variants, plan.variants[::-1], list(names.VARIANTS[3:])))
    repeating = list(usable[: case.model.limit("variants") - 1] or usable)
    repeating.insert(case.choose.pick((len(repeating), 0, 1)), case.choose.pick((usable[0], repeating[-1])))
    unusable = case.choose.pick(([], repeating, repeating))
    spare = names.numbered_token(100 + len(case.builder.commands) % 900)
    attempts = ((plan.token, usable), (spare, unusable), (plan.token, usable), (plan.token, unusable))
    token, variants = case.choose.pick(attempts)
    case.send({"op": "define", "state": token, "variants": variants})
    if "define.rejected-leaves-nothing" in case.situations:
        case.send({"op": "define", "state": token, "variants": usable})
    for refused in case.choose.some(variants, 2):
        case.send(PlannedTransition(case.any_world(), token, refused, refused).request())
    if case.choose.percent(20):
        case.send({"op": "codes"})
    if case.choose.percent(40):
        define_late(case)
    if case.choose.percent(40):
        add_world(case)
        transition_every_token(case)


def ask_labels(case: StateCase) -> None:
    case.ask_every_label(case.choose.some(case.active_tokens, 1) * case.choose.between(1, 2))


ACTIONS: dict[Callable[[StateCase], None], int] = {
    busy_transition: 10,
    plain_transition: 6,
    transition_every_token: 5,
    interfere: 4,
    request_from_callbacks: 1,
    revisit: 2,
    request: 4,
    run_frame: 5,
    subscribe: 4,
    share_callback: 1,
    rewrite_script: 2,
    release: 2,
    scope: 4,
    scope_again: 2,
    despawn: 2,
    despawn_from_the_middle: 1,
    request_wrongly: 1,
    define_wrongly: 1,
    define_late: 2,
    add_world: 1,
    add_world_with_systems: 1,
    install_plugin: 1,
    dispose: 2,
    mirror_systems: 1,
    add_system: 2,
    ask_labels: 1,
}
