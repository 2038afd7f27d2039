"""The cases of world states that reach a size limit, or fill a table exactly."""

from collections.abc import Sequence
from functools import partial
from itertools import cycle, pairwise, product

from tickspec.model import names
from tickspec.model.case_builder import GeneratorConfig
from tickspec.model.state.commands import StateModel
from tickspec.systematic.case import TELLING_COUNTS, FixedCase, telling_indices
from tickspec.systematic.sequences import de_bruijn
from tickspec.systematic.state import actions
from tickspec.systematic.state.case import EDGES, StateCase, Transition
from tickspec.systematic.state.events import open_case
from tickspec.systematic.state.visits import ask_alive, read_tokens, step_to, visit_every_variant


def _limit(config: GeneratorConfig, thing: str) -> int:
    return StateModel(config.allowed).limit(thing)


def many_tokens(config: GeneratorConfig) -> StateCase:
    """Three are defined before the install, and the rest after a transition."""
    tokens = [names.numbered_token(number) for number in reversed(range(_limit(config, "tokens")))]
    case = StateCase(config, dict.fromkeys(tokens[:3], names.VARIANTS[:3]))
    case.perform(case.next_transition(0))
    for token in tokens[len(case.variants) :]:
        case.define(token, names.VARIANTS[:3])
    tokens, shared = list(case.variants), case.spawn(case.world)
    read_tokens(case, "previous", tokens[:1])
    steps = [step_to(case, token, case.variants[token][-1]) for token in tokens]
    entities = []
    for step, edge in zip(steps, cycle(EDGES), strict=False):
        case.subscribe(step, edge)
        entities.append(case.spawn_scoped(step, edge))
        case.send(step.scope(shared, "exit"))
    for token in tokens:
        case.send({"op": "marker", "world": case.world, "entity": shared, "state": token})
    case.perform(*reversed(steps))
    read_tokens(case, "current", tokens)
    ask_alive(case, [shared, *entities])
    for step, following in pairwise(steps):
        case.subscribe(
            step.reversed(),
            "enter",
            case.script(case.new_name("callback"), [following.reversed().request()], once=True),
        )
    case.perform(steps[0].reversed())
    for index in telling_indices(len(steps)):
        case.perform(steps[index])
    read_tokens(case, "previous", tokens)
    # After an error in the first, all the others must still be due.
    forced = [step_to(case, step.token, step.old) for step in steps]
    case.subscribe(forced[0], "enter", case.script("failing", actions.throw(case), once=True))
    case.perform(*forced)
    case.send(case.frame())
    read_tokens(case, "previous", tokens)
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
    visit_every_variant(case, labels=False)
    for room in telling:
        case.perform(step := step_to(case, token, room))
        case.send(step.request())
        case.send(case.frame())
    return case


def many_tokens_and_variants(tokens: int, variants: int, config: GeneratorConfig) -> StateCase:
    rooms = [names.numbered_room(number) for number in range(variants)]
    case = StateCase(config, {names.numbered_token(number): rooms for number in range(tokens)})
    visit_every_variant(case, labels=False)
    return case


def every_pair_of_variants(config: GeneratorConfig) -> StateCase:
    """Of twelve, whose indices can be joined to one text in two ways."""
    case = StateCase(config, {"Level": [names.numbered_room(number) for number in range(12)]})
    token = case.next_transition(0).token
    rooms = case.variants[token]
    for room, edge in product(rooms, EDGES):
        case.subscribe(Transition(case.world, token, room, room), edge)
    for index in de_bruijn(len(rooms), 2):
        case.perform(step_to(case, token, rooms[index]))
    return case


def many_callbacks(edge: str, config: GeneratorConfig) -> StateCase:
    case = StateCase(config, {"Level": names.VARIANTS[:2]})
    step = case.next_transition(0)
    handles = []
    for count in range(1, case.model.limit("callbacks") + 1):
        handles.append(case.subscribe(step, edge))
        if count in TELLING_COUNTS:
            case.perform(step)
            case.perform(step.reversed())
    telling = [handles[index] for index in telling_indices(len(handles))]
    # Then most of the others go, so that a table may shrink.
    for leaving in ([], telling, [handle for handle in handles[:-20] if handle not in telling]):
        for handle in leaving:
            case.send({"op": "release", "handle": handle})
        case.perform(step)
        case.perform(step.reversed())
    return case


def many_entities(edge: str, config: GeneratorConfig) -> StateCase:
    """A long stretch of them dies early, and so do a few others."""
    case = StateCase(config, dict.fromkeys(("Level", "Mode"), names.VARIANTS[:2]))
    step, count = case.next_transition(0), case.model.limit("entities")
    scoped = min(count - count // 11, case.model.limit("scopes"))
    entities = [case.spawn_scoped(step, edge) for _ in range(scoped)]
    for entity in dict.fromkeys([*(entities[at] for at in telling_indices(scoped)[1:4]), *entities[384:512]]):
        case.send({"op": "despawn", "world": case.world, "entity": entity})
    others = [case.spawn(case.world) for _ in range(count - scoped)]
    _take_together(case, edge, entities)
    ask_alive(case, [*entities, *others])
    return case


def entities_by_count(counts: Sequence[int], config: GeneratorConfig) -> StateCase:
    """One step takes exactly so many."""
    case = StateCase(config, dict.fromkeys(("Level", "Mode"), names.VARIANTS[:2]))
    for count, edge in zip(counts, cycle(EDGES), strict=False):
        step = case.next_transition(0)
        if count <= min(case.model.left["entities"], case.model.left["scopes"]):
            _take_together(case, edge, [case.spawn_scoped(step, edge) for _ in range(count)])
    return case


def _take_together(case: StateCase, edge: str, entities: Sequence[str]) -> None:
    """A later token must still have its turn. The step's callback, or that token's, must find them gone."""
    steps = [case.next_transition(index) for index in range(len(case.tokens))]
    telling = [entities[index] for index in telling_indices(len(entities))]
    asking = [{"op": "alive", "world": case.world, "entity": entity} for entity in telling]
    handle = case.subscribe(steps[-(len(entities) % 2)], edge, case.script(case.new_name("callback"), asking))
    case.perform(*steps)
    case.send({"op": "release", "handle": handle})
    ask_alive(case, telling)
    read_tokens(case, "current", case.tokens)


def variants_by_count(config: GeneratorConfig) -> StateCase:
    """The last of exactly so many is entered, and is a repeat in the next definition."""
    case = StateCase(config, {})
    for count in TELLING_COUNTS:
        rooms = [names.numbered_room(number) for number in range(min(count, case.model.limit("variants")))]
        if case.define(token := case.unused_token(), rooms):
            case.subscribe(step := step_to(case, token, rooms[-1]), "enter")
            case.perform(step)
            case.send(step.request(names.numbered_room(count)))
        case.define(case.unused_token(), [*rooms[:-1], rooms[0]])
    return case


def many_idle_frames(config: GeneratorConfig) -> StateCase:
    """Two long waits, of which forced requests end one and an unforced request the other."""
    case = open_case(config)
    case.perform(case.next_transition(0))
    waiting = case.model.left["frames"] - 3
    for frames, force in ((waiting * 2 // 3, True), (waiting // 3, False)):
        for _ in range(frames):
            case.send(case.frame())
        case.read_everything()
        case.send(case.next_transition(0).request(force=force))
        for token in case.tokens[1:] if force else ():
            case.send(step_to(case, token, case.variants[token][0]).request(force=True))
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


CASES: list[FixedCase] = [
    many_tokens,
    many_variants,
    partial(many_callbacks, "enter"),
    partial(many_entities, "exit"),
    many_idle_frames,
    partial(entities_by_count, (*TELLING_COUNTS[:10], 100, 256)),
    every_pair_of_variants,
    partial(many_tokens_and_variants, 12, 12),
    variants_by_count,
    many_transitions,
    partial(many_callbacks, "exit"),
    partial(many_entities, "enter"),
    partial(entities_by_count, (512, 128, 129)),
    *(partial(many_tokens_and_variants, *size) for size in ((1, 300), (3, 37), (37, 3))),
]
