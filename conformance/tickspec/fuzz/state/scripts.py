"""What the callbacks and systems of a seeded case do."""

from tickspec.fuzz.state.case import EDGES, PlannedTransition, ScriptPart, StateCase
from tickspec.model import names
from tickspec.protocol import Command

# Repeating one of these would leave the case's bounds, or never end where callbacks are not snapshotted.
_ONLY_ONCE = frozenset({"subscribe", "release", "define"})


def choose_script_style(case: StateCase) -> None:
    """How many hooks of this case get a script, and what scripts are made of."""
    case.script_parts = case.choose.weighted_pool(_PARTS)
    case.script_percent = case.choose.pick((0, 40, 70, 100, 100))
    case.throw_percent = case.choose.pick((0, 0, 0, 10, 35))
    for situation, part in (
        ("plugin.token-in-callback", define_token),
        ("callback.snapshot", subscribe_another),
        ("callback.snapshot", release_another),
        ("pipeline.chained-same", request_again),
        ("throw.ends-frame", throw),
    ):
        if situation in case.situations:
            case.script_parts += [part] * 8
            case.script_percent = 70


def write_script(
    case: StateCase,
    hook: str,
    transition: PlannedTransition,
    handle: str | None = None,
    *,
    system: bool = False,
) -> str:
    case.own_handle = handle
    do: list[Command] = []
    for _ in range(case.choose.pick((1, 1, 2, 2, 3))):
        part = case.choose.pick(case.script_parts)
        if not (system and part is throw):
            do += part(case, transition)
        if do and do[-1]["op"] == "throw":
            break
    else:
        # Whatever a script has done, an error straight after must not undo it.
        if not system and case.choose.percent(case.throw_percent):
            do += throw(case, transition)
    once = case.choose.percent(55) or any(each["op"] in _ONLY_ONCE for each in do)
    # A result means nothing. It is never false, which is how some languages fail.
    return case.script(hook, do, True if case.choose.percent(15) else None, once=once)


def add_callback(case: StateCase, transition: PlannedTransition, edge: str) -> None:
    hook, handle = case.new_name("callback"), case.new_name("handle")
    if case.choose.percent(case.script_percent):
        write_script(case, hook, transition, handle)
    else:
        case.script(hook)
    case.send(transition.subscribe(edge, hook, handle))


def _nearby(case: StateCase, transition: PlannedTransition) -> PlannedTransition:
    return transition if case.choose.percent(65) else _elsewhere(case, transition)


def _elsewhere(case: StateCase, transition: PlannedTransition) -> PlannedTransition:
    if case.due and case.choose.percent(70):
        return case.choose.pick(case.due)
    return case.next_transition(transition.world if case.choose.percent(70) else None)


def read_every_token(case: StateCase, transition: PlannedTransition) -> list[Command]:
    return case.token_reads(transition.world)


def read_token(case: StateCase, transition: PlannedTransition) -> list[Command]:
    transition = _nearby(case, transition)
    return [transition.read("current"), transition.read("previous")]


def read_entities(case: StateCase, transition: PlannedTransition) -> list[Command]:
    entities = case.recent_entities(transition.world)[-3:]
    return [{"op": "alive", "world": transition.world, "entity": entity} for entity in entities]


def request_next(case: StateCase, transition: PlannedTransition) -> list[Command]:
    target = case.choose.pick(case.plan_of(transition).variants)
    return [
        PlannedTransition(transition.world, transition.token, transition.new, target).request(
            force=case.choose.percent(35)
        )
    ]


def request_again(case: StateCase, transition: PlannedTransition) -> list[Command]:
    return [transition.request(force=case.forced())]


def request_elsewhere(case: StateCase, transition: PlannedTransition) -> list[Command]:
    there = _elsewhere(case, transition)
    if case.choose.percent(30):
        return [
            PlannedTransition(there.world, there.token, there.old, there.old).request(
                force=case.choose.percent(60)
            )
        ]
    return [there.request(force=case.forced())]


def request_unknown(case: StateCase, transition: PlannedTransition) -> list[Command]:
    return [
        PlannedTransition(transition.world, transition.token, transition.old, names.UNKNOWN).request(
            force=case.forced()
        )
    ]


def spawn_and_scope(case: StateCase, transition: PlannedTransition) -> list[Command]:
    entity = case.new_name("entity")
    case.entities.append(entity)
    onward = PlannedTransition(transition.world, transition.token, transition.new, transition.old)
    target = case.choose.pick(
        (transition, transition, onward, _elsewhere(case, transition), _elsewhere(case, transition), None)
    )
    spawn = {"op": "spawn", "world": (target or transition).world, "entity": entity}
    return [spawn, target.scope(entity, case.choose.pick(EDGES))] if target else [spawn]


def scope_existing(case: StateCase, transition: PlannedTransition) -> list[Command]:
    transition = _nearby(case, transition)
    entities = case.choose.some(case.recent_entities(transition.world, alive=True), 1)
    return [transition.scope(entity, case.choose.pick(EDGES)) for entity in entities]


def despawn_existing(case: StateCase, transition: PlannedTransition) -> list[Command]:
    entities = case.choose.some(case.recent_entities(transition.world)[-3:], 1)
    return [{"op": "despawn", "world": transition.world, "entity": entity} for entity in entities]


def despawn_and_spawn(case: StateCase, transition: PlannedTransition) -> list[Command]:
    """The new entity may get the id of one that this transition was about to take."""
    scoped = [
        name
        for name in case.recent_entities(transition.world, alive=True)
        if case.model.entities[name].scopes
    ]
    successor = case.new_name("entity")
    case.entities.append(successor)
    return [
        *({"op": "despawn", "world": transition.world, "entity": entity} for entity in scoped[-2:]),
        {"op": "spawn", "world": transition.world, "entity": successor},
    ]


def do_and_undo(case: StateCase, transition: PlannedTransition) -> list[Command]:
    """Do a thing and at once undo or repeat it, which a buffer of deferred work gets wrong."""
    if case.choose.percent(35):
        (adding,) = subscribe_another(case, transition)
        return [adding, {"op": "release", "handle": adding["handle"]}]
    entity, there = case.new_name("entity"), _nearby(case, transition)
    case.entities.append(entity)
    subject = {"world": there.world, "entity": entity}
    follow_ups = (there.scope(entity, case.choose.pick(EDGES)), {"op": "despawn", **subject})
    return [
        {"op": "spawn", **subject},
        there.scope(entity, case.choose.pick(EDGES)),
        case.choose.pick(follow_ups),
    ]


def subscribe_another(case: StateCase, transition: PlannedTransition) -> list[Command]:
    transition = transition if "callback.snapshot" in case.situations else case.any_transition()
    hook = case.script(case.new_name("callback"))
    return [transition.subscribe(case.choose.pick(EDGES), hook, case.new_name("handle"))]


def release_another(case: StateCase, transition: PlannedTransition) -> list[Command]:
    return [{"op": "release", "handle": handle} for handle in case.choose.some(case.live_handles()[-4:], 1)]


def release_itself(case: StateCase, transition: PlannedTransition) -> list[Command]:
    handle, case.own_handle = case.own_handle, None
    return [{"op": "release", "handle": handle}] if handle else []


def throw(case: StateCase, transition: PlannedTransition) -> list[Command]:
    return [{"op": "throw", "tag": case.new_name("error")}] if "throw" in case.capabilities else []


def define_token(case: StateCase, transition: PlannedTransition) -> list[Command]:
    token, variants = names.numbered_token(len(case.builder.commands) % 1000), list(names.VARIANTS[:2])
    request = PlannedTransition(transition.world, token, *variants).request()
    return [{"op": "define", "state": token, "variants": variants}, request]


_PARTS: dict[ScriptPart, int] = {
    read_token: 3,
    read_every_token: 1,
    read_entities: 3,
    request_next: 3,
    request_elsewhere: 3,
    request_unknown: 1,
    spawn_and_scope: 3,
    scope_existing: 1,
    despawn_existing: 1,
    despawn_and_spawn: 1,
    do_and_undo: 2,
    subscribe_another: 1,
    release_another: 1,
    release_itself: 2,
    throw: 2,
}
