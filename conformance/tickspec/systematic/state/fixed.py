"""The cases of world states that reach a size limit, use easily confused names, or vary a schedule."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import combinations, cycle, pairwise, permutations, product

from tickspec.model import names
from tickspec.model.case_builder import GeneratorConfig
from tickspec.model.state.commands import StateModel
from tickspec.model.state.schedule import INPUT, TRANSFORMS, TRANSITIONS
from tickspec.systematic.case import WRAPPING_COUNTS, FixedCase, LeftOutError, telling_indices
from tickspec.systematic.state.case import EDGES, StateCase, Transition
from tickspec.systematic.state.events import open_case

_BATCH = 6
"""How many separators a case tries."""


def _limit(config: GeneratorConfig, thing: str) -> int:
    return StateModel(config.allowed).limit(thing)


def _ask_alive(case: StateCase, entities: Sequence[str]) -> None:
    for entity in entities:
        case.send({"op": "alive", "world": case.world, "entity": entity})


def _read(case: StateCase, op: str, tokens: Sequence[str]) -> None:
    for token in tokens:
        case.send({"op": op, "world": case.world, "state": token})


def _step(case: StateCase, token: str, new: str) -> Transition:
    return Transition(case.world, token, case.model.worlds[case.world].slots[token].current, new)


def _visit_every_variant(case: StateCase, *, labels: bool) -> None:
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
    edges = cycle(EDGES)
    entities = {step: case.spawn_scoped(step, next(edges)) for step in steps}
    for at in range(max(map(len, routes), default=0)):
        due = [route[at] for route in routes if at < len(route)]
        _ask_alive(case, [entities[step] for step in due])
        case.perform(*due)
        _read(case, ("current", "previous")[at % 2], [step.token for step in due])
        _ask_alive(case, [entities[step] for step in due])


# Sizes


def many_tokens(config: GeneratorConfig) -> StateCase:
    """Three are defined before the install, and the rest after a transition."""
    tokens = [names.numbered_token(number) for number in reversed(range(_limit(config, "tokens")))]
    case = StateCase(config, dict.fromkeys(tokens[:3], names.VARIANTS[:3]))
    case.perform(case.next_transition(0))
    for token in tokens[len(case.variants) :]:
        case.define(token, names.VARIANTS[:3])
    tokens, shared = list(case.variants), case.spawn(case.world)
    _read(case, "previous", tokens[:1])
    steps = [_step(case, token, case.variants[token][-1]) for token in tokens]
    entities = []
    for step, edge in zip(steps, cycle(EDGES), strict=False):
        case.subscribe(step, edge)
        entities.append(case.spawn_scoped(step, edge))
        case.send(step.scope(shared, "exit"))
    for token in tokens:
        case.send({"op": "marker", "world": case.world, "entity": shared, "state": token})
    case.perform(*reversed(steps))
    _read(case, "current", tokens)
    _ask_alive(case, [shared, *entities])
    for step, following in pairwise(steps):
        case.subscribe(
            step.reversed(),
            "enter",
            case.script(case.new_name("callback"), [following.reversed().request()], once=True),
        )
    case.perform(steps[0].reversed())
    for index in telling_indices(len(steps)):
        case.perform(steps[index])
    _read(case, "previous", tokens)
    return case


def many_variants(config: GeneratorConfig) -> StateCase:
    """It uses only the telling ones."""
    rooms = [names.numbered_room(number) for number in range(_limit(config, "variants"))]
    case = StateCase(config, {"Level": rooms, "Mode": rooms[:2]})
    telling = [rooms[index] for index in telling_indices(len(rooms))]
    token = case.next_transition(0).token
    for room in telling:
        entity = case.spawn_scoped(Transition(case.world, token, room, room), "enter")
        case.send({"op": "marker", "world": case.world, "entity": entity, "state": token})
        case.send({"op": "label", "state": token, "variant": room, "edge": "enter"})
    for number, room in enumerate(telling[1:] + rooms[-2:-1]):
        case.send({"op": "define", "state": names.numbered_token(number), "variants": [*rooms[:-1], room]})
    for edge in EDGES:
        for room in telling:
            case.subscribe(Transition(case.world, token, room, room), edge)
        for other in case.tokens[1:]:
            case.subscribe(Transition(case.world, other, rooms[0], rooms[0]), edge)
    case.variants[token] = telling
    _visit_every_variant(case, labels=False)
    for room in telling:
        case.perform(step := _step(case, token, room))
        case.send(step.request())
        case.send(case.frame())
    return case


def many_tokens_and_variants(tokens: int, variants: int, config: GeneratorConfig) -> StateCase:
    rooms = [names.numbered_room(number) for number in range(variants)]
    case = StateCase(config, {names.numbered_token(number): rooms for number in range(tokens)})
    _visit_every_variant(case, labels=False)
    return case


def many_callbacks(edge: str, config: GeneratorConfig) -> StateCase:
    case = StateCase(config, {"Level": names.VARIANTS[:2]})
    step = case.next_transition(0)
    handles = []
    for count in range(1, case.model.limit("callbacks") + 1):
        handles.append(case.subscribe(step, edge))
        if count in (8, 9, 16, 17):
            case.perform(step)
            case.perform(step.reversed())
    for index in (None, *telling_indices(len(handles))):
        if index is not None:
            case.send({"op": "release", "handle": handles[index]})
        if index in (None, 0):
            case.perform(step)
            case.perform(step.reversed())
    return case


def many_entities(edge: str, config: GeneratorConfig) -> StateCase:
    case = StateCase(config, {"Level": names.VARIANTS[:2]})
    step, count = case.next_transition(0), case.model.limit("entities")
    scoped = min(count - count // 11, case.model.limit("scopes"))
    entities = [case.spawn_scoped(step, edge) for _ in range(scoped)]
    entities += [case.spawn(case.world) for _ in range(count - scoped)]
    for index in telling_indices(scoped)[1:4]:
        case.send({"op": "despawn", "world": case.world, "entity": entities[index]})
    case.perform(step)
    _ask_alive(case, entities)
    return case


def many_idle_frames(config: GeneratorConfig) -> StateCase:
    """Two long waits, of which a forced request ends one and an unforced request the other."""
    case = open_case(config)
    case.perform(case.next_transition(0))
    waiting = case.model.left["frames"] - 3
    for frames, force in ((waiting * 2 // 3, True), (waiting // 3, False)):
        for _ in range(frames):
            case.send(case.frame())
        case.read_everything()
        case.send(case.next_transition(0).request(force=force))
        case.send(case.frame())
    while case.model.left["frames"] > 1 and case.send(case.frame()):
        pass
    case.perform(case.next_transition(0))
    return case


def many_transitions(config: GeneratorConfig) -> StateCase:
    """Callbacks keep the token going, with no request from outside."""
    case = StateCase(config, {"Level": names.VARIANTS[:2]})
    step = case.next_transition(0)
    for each in (step, step.reversed()):
        case.subscribe(each, "enter", case.script(case.new_name("callback"), [each.reversed().request()]))
    case.send(step.request())
    for _ in range(case.model.limit("frames")):
        case.send(case.frame())
    return case


def growth_under_requests(config: GeneratorConfig) -> StateCase:
    """Each table grows past each power of two while a forced request, a scope and a callback are in it."""
    case = StateCase(config, {"Level": names.VARIANTS[:2]})
    case.subscribe(case.next_transition(0), "enter")
    case.perform(case.next_transition(0))
    for count in range(2, case.model.limit("tokens") + 1):
        here = _step(case, "Level", names.VARIANTS[1])
        case.send(here.request(force=True))
        entity = case.spawn_scoped(here, "exit") if (count - 1).bit_count() == 1 else None
        case.define(case.unused_token(), names.VARIANTS[:2])
        case.send(case.frame())
        if entity:
            _ask_alive(case, [entity])
            _read(case, "previous", ["Level"])
    return case


def transitions_a_wrapping_count_apart(config: GeneratorConfig) -> StateCase:
    """A frame's number in a narrow integer is then the same for both."""
    case = StateCase(config, {"Level": names.VARIANTS[:2]})
    for edge in EDGES:
        case.subscribe(case.next_transition(0), edge)
    for frames in (1, *WRAPPING_COUNTS):
        for _ in range(frames - 1):
            case.send(case.frame())
        case.perform(case.next_transition(0))
        _read(case, "current", case.tokens)
    return case


def ids_used_a_wrapping_count_of_times(config: GeneratorConfig) -> StateCase:
    """A scoped entity dies. A generation in a narrow integer takes a later holder of its id for it."""
    case = StateCase(config, {"Level": names.VARIANTS[:2]})
    for uses in WRAPPING_COUNTS[:2]:
        step = case.next_transition(0)
        entity = case.spawn_scoped(step, "exit")
        for _ in range(uses):
            case.send({"op": "despawn", "world": case.world, "entity": entity})
            entity = case.spawn(case.world)
        case.perform(step)
        _ask_alive(case, [entity])
    return case


# Schedules


def anchors_with_constraints(order: Sequence[str], side: str, config: GeneratorConfig) -> StateCase:
    """The plugin and the anchors come in this order, and each anchor also has a constraint of its own."""
    case = StateCase(config, {"Level": names.VARIANTS[:2]})
    if "state.worlds" in config.allowed.capabilities:
        case.world = case.add_world(installed=False)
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


# Names


def _open_with(config: GeneratorConfig, tokens: Mapping[str, Sequence[str]]) -> StateCase:
    case = StateCase(config, tokens)
    if not case.tokens:
        raise LeftOutError
    _visit_every_variant(case, labels=True)
    return case


def similar_names(family: Sequence[str], config: GeneratorConfig) -> StateCase:
    """Each name is a token. The first token has them all as variants, and the others have two."""
    first, *others = filter(None, family)
    case = _open_with(config, {first: family} | {token: (first, token) for token in others})
    token = case.tokens[0]
    for pair in combinations(case.variants[token], 2):
        for variant in pair:
            case.send(_step(case, token, variant).request())
            case.send(case.frame())
        _read(case, "previous", [token])
    for number, only in enumerate(family):
        case.define(token := names.numbered_token(number), [only])
        for other in family if token in case.variants else ():
            case.send(_step(case, token, other).request())
    return case


def names_near_a_variant(config: GeneratorConfig) -> StateCase:
    case = open_case(config)
    step = case.next_transition(0)
    for name in (*names.near_misses(step.new), "", "__proto__", step.token):
        case.send(step.request(name))
    return case


def joined_names(batch: int, config: GeneratorConfig) -> StateCase:
    """With some of the usual separators. The first batch also has those in the backend's own labels."""
    separators = [*config.separators * (batch == 0), *names.SEPARATORS[batch * _BATCH :][:_BATCH]]
    tokens: dict[str, list[str]] = {}
    for number, separator in enumerate(dict.fromkeys(separators)):
        for name, variant in names.colliding_pairs(names.numbered_token(number), separator):
            tokens.setdefault(name, []).append(variant)
    return _open_with(config, tokens)


SIZES: list[FixedCase] = [
    many_tokens,
    many_variants,
    partial(many_callbacks, "enter"),
    partial(many_entities, "exit"),
    many_idle_frames,
    partial(many_tokens_and_variants, 12, 12),
    many_transitions,
    partial(many_callbacks, "exit"),
    partial(many_entities, "enter"),
    *(partial(many_tokens_and_variants, *size) for size in ((1, 300), (3, 37), (37, 3))),
]
COUNTERS: list[FixedCase] = [
    growth_under_requests,
    transitions_a_wrapping_count_apart,
    ids_used_a_wrapping_count_of_times,
]
SCHEDULES: list[FixedCase] = [
    partial(anchors_with_constraints, order, side)
    for order, side in product(permutations((TRANSITIONS, TRANSFORMS, INPUT)), ("after", "before"))
]
NAMES: list[FixedCase] = [
    names_near_a_variant,
    *(partial(similar_names, family) for family in names.FAMILIES),
    *(partial(joined_names, batch) for batch in range(len(names.SEPARATORS) // _BATCH)),
]
