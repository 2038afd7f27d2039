"""The events of world states: each action in each place."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from tickspec.model import names
from tickspec.model.case_builder import GeneratorConfig
from tickspec.model.state.schedule import INPUT, TRANSFORMS
from tickspec.protocol import Command
from tickspec.systematic.case import Event, LeftOutError, in_order_of
from tickspec.systematic.state.case import AFTER, BEFORE, EDGES, Action, Place, StateCase

# The tokens share variants, at other indices, and their definition is not in alphabetical order.
_TOKENS = {"Mode": ("menu", "play", "pause"), "Level": ("play", "menu", "over")}
_LETTERS = ("A", "B")


def open_case(config: GeneratorConfig) -> StateCase:
    """Two tokens in a world, with callbacks that show their transitions and entities that these take."""
    case = StateCase(config, _TOKENS)
    first = case.next_transition(0)
    for edge in EDGES:
        hook = case.script(f"on {edge}")
        for index in range(len(case.tokens)):
            case.subscribe(case.next_transition(index), edge, hook)
        case.subscribe(first.reversed(), edge, hook)
    case.scope_to_next_transition()
    return case


# Requests


def request(index: int, target: str, force: bool, case: StateCase) -> list[Command]:
    transition = case.next_transition(index)
    ends = (transition.old, transition.new)
    third = next((each for each in case.variants[transition.token] if each not in ends), transition.new)
    variants = {"old": transition.old, "new": transition.new, "third": third}
    return [transition.request(variants[target], force=force)]


def request_unknown(force: bool, case: StateCase) -> list[Command]:
    return [case.next_transition(0).request(names.UNKNOWN, force=force)]


def request_foreign(case: StateCase) -> list[Command]:
    """A variant that only the other token has."""
    return [case.next_transition(0).request(case.variants[case.tokens[-1]][-1])]


def request_in_other_world(force: bool, case: StateCase) -> list[Command]:
    return [case.next_transition(0, case.other_world()).request(force=force)]


def read(case: StateCase) -> list[Command]:
    for index in range(len(case.tokens)):
        case.running_transition(index)
    return case.reads_for_a_script()


def read_other_world(case: StateCase) -> list[Command]:
    return [{"op": "current", "world": case.other_world(), "state": token} for token in case.tokens]


# Entities


def _new_entity(case: StateCase) -> tuple[str, Command]:
    case.entities.append(entity := case.new_name("entity"))
    return entity, {"op": "spawn", "world": case.world, "entity": entity}


def _despawn(case: StateCase, entity: str) -> Command:
    return {"op": "despawn", "world": case.world, "entity": entity}


def spawn(case: StateCase) -> list[Command]:
    return [_new_entity(case)[1]]


def scope(index: int, edge: str, is_next: bool, case: StateCase) -> list[Command]:
    """For the coming transition, or for the next after it."""
    transition, (entity, spawning) = case.running_transition(index), _new_entity(case)
    return [spawning, (transition.reversed() if is_next else transition).scope(entity, edge)]


def scope_twice(first: str, index: int, second: str, case: StateCase) -> list[Command]:
    commands = scope(0, first, False, case)
    return [*commands, case.next_transition(index).scope(case.entities[-1], second)]


def scope_existing(case: StateCase) -> list[Command]:
    case.entities.append(entity := case.spawn(case.world))
    return [case.running_transition(0).scope(entity, "enter")]


def scope_unknown(case: StateCase) -> list[Command]:
    spawning, scoping = scope(0, "exit", False, case)
    return [spawning, scoping | {"variant": names.UNKNOWN}]


def scope_in_other_world(case: StateCase) -> list[Command]:
    transition, entity = case.next_transition(0, case.other_world()), case.new_name("entity")
    return [{"op": "spawn", "world": transition.world, "entity": entity}, transition.scope(entity, "exit")]


def despawn(at: int, case: StateCase) -> list[Command]:
    transition = case.running_transition(0)
    if not case.entities:
        case.entities.append(case.spawn_scoped(transition, "enter"))
    return [_despawn(case, case.entities[at])]


def replace_entity(case: StateCase) -> list[Command]:
    """The new entity may get the id of one that a transition is about to take."""
    return [*despawn(-1, case), *spawn(case)]


def scope_and_despawn(case: StateCase) -> list[Command]:
    return [*scope(0, "enter", False, case), _despawn(case, case.entities[-1])]


def despawn_among_others(edge: str, case: StateCase) -> list[Command]:
    """The first of four in one scope, and the last, which may have moved. A fifth is added between."""
    entities = [case.spawn_scoped(case.running_transition(0), edge) for _ in range(4)]
    case.entities += entities
    return [_despawn(case, entities[0]), *scope(0, edge, False, case), _despawn(case, entities[-1])]


# Callbacks


def subscribe(index: int, edge: str, is_next: bool, case: StateCase) -> list[Command]:
    transition = case.running_transition(index)
    subscription = case.subscription(transition.reversed() if is_next else transition, edge)
    case.handles.append(subscription["handle"])
    return [subscription]


def release(index: int, edge: str, is_next: bool, case: StateCase) -> list[Command]:
    """One that was added before the event."""
    case.require(*subscribe(index, edge, is_next, case))
    return [{"op": "release", "handle": case.handles.pop()}]


def release_among_others(at: int, case: StateCase) -> list[Command]:
    """One of three, and then the one after it. A fourth is added between the two."""
    handles = [case.subscribe(case.running_transition(0).reversed(), "exit") for _ in range(3)]
    first, second = ({"op": "release", "handle": handles[(at + each) % 3]} for each in range(2))
    return [first, *subscribe(0, "exit", True, case), second]


def release_oldest(case: StateCase) -> list[Command]:
    """Of those that events have added."""
    if not case.handles:
        case.require(*subscribe(0, "exit", True, case))
    return [{"op": "release", "handle": case.handles.pop(0)}]


def subscribe_and_release(times: int, case: StateCase) -> list[Command]:
    return [*subscribe(0, "exit", True, case), *[{"op": "release", "handle": case.handles.pop()}] * times]


def subscribe_twice(case: StateCase) -> list[Command]:
    (first,) = subscribe(0, "exit", True, case)
    return [first, first | {"handle": case.new_name("handle")}]


def release_in_round(at: int, case: StateCase) -> list[Command]:
    """The callback before this one, itself, or the one after it."""
    return [{"op": "release", "handle": case.round[at]}]


def throw(case: StateCase) -> list[Command]:
    return [{"op": "throw", "tag": case.new_name("error")}]


def throw_with_both_requested(case: StateCase) -> list[Command]:
    case.running_transition(0)
    case.running_transition(1)
    return throw(case)


# Tokens


def define_and_request(case: StateCase) -> list[Command]:
    token, variants = case.unused_token(), list(names.VARIANTS[:2])
    return [
        {"op": "define", "state": token, "variants": variants},
        {"op": "request", "world": case.world, "state": token, "variant": variants[1]},
    ]


def define_as_second_token(case: StateCase) -> list[Command]:
    """Later events use it."""
    if not case.define(token := case.unused_token(), names.VARIANTS[:3]):
        raise LeftOutError
    case.tokens[1:] = [token]
    for edge in EDGES:
        case.subscribe(case.next_transition(1), edge)
    case.entities.append(case.spawn_scoped(case.next_transition(1), "exit"))
    return []


def define_again(variants: list[str] | None, case: StateCase) -> list[Command]:
    token = case.tokens[0]
    return [
        {
            "op": "define",
            "state": token,
            "variants": case.model.tokens[token] if variants is None else variants,
        }
    ]


def define_again_and_request(case: StateCase) -> list[Command]:
    return [*define_again(["play", "shop"], case), case.next_transition(0).request("shop")]


def define_wrongly(variants: list[str], case: StateCase) -> list[Command]:
    return [{"op": "define", "state": case.unused_token(), "variants": variants}]


def define_wrongly_then_rightly(case: StateCase) -> list[Command]:
    (wrong,) = define_wrongly([], case)
    return [wrong, wrong | {"variants": ["menu"]}]


# Only at top level


def transition(indices: tuple[int, ...], case: StateCase) -> list[Command]:
    return [*(case.next_transition(index).request() for index in indices), case.frame()]


def reenter(case: StateCase) -> list[Command]:
    return [*request(0, "old", True, case), case.frame()]


def transition_in_other_world(case: StateCase) -> list[Command]:
    return [*request_in_other_world(False, case), case.frame(case.other_world())]


def add_system(name: str, case: StateCase) -> list[Command]:
    case.script(case.add_system(name), [{"op": "current", "world": case.world, "state": case.tokens[0]}])
    return []


def move_to_new_world(case: StateCase) -> list[Command]:
    case.move_to(case.add_world(counted=True))
    return []


def move_to_world_used_before_install(case: StateCase) -> list[Command]:
    world = case.add_world(installed=False)
    asking = case.next_transition(0).request() | {"world": world}
    case.require(asking, asking | {"force": True}, asking | {"variant": names.UNKNOWN}, case.frame(world))
    case.read_everything()
    case.install(world)
    case.move_to(world)
    return []


def move_to_world_with_systems(systems: tuple[str, ...], case: StateCase) -> list[Command]:
    """They are there before the install, and so is a frame where their order is settled."""
    case.move_to(case.add_world(installed=False))
    for name in systems:
        add_system(name, case)
    for each in (*spawn(case), _despawn(case, case.entities.pop()), case.frame()):
        case.send(each)
    case.send({"op": "footprint", "world": case.world})
    case.install(case.world)
    return []


def move_to_app(own_world: bool, case: StateCase) -> list[Command]:
    case.move_to(case.add_app(own_world=own_world))
    return []


def add_world_without_plugin(case: StateCase) -> list[Command]:
    world = case.add_world(installed=False)
    return [{"op": "current", "world": world, "state": case.tokens[0]}, case.frame(world)]


def dispose_of_other_world(case: StateCase) -> list[Command]:
    return case.disposal(case.other_world())


def dispose(new_world_first: bool, case: StateCase) -> list[Command]:
    """Later events happen in a new world."""
    old, asking = case.world, case.next_transition(0).request()
    new = case.add_world() if new_world_first else ""
    case.require(*case.disposal(old), asking, case.frame(old))
    case.move_to(new or case.add_world())
    return []


def _read_a_used_world(case: StateCase) -> None:
    """A new one, which a situation in the first world must leave as it is."""
    with suppress(LeftOutError):
        case.other = case.add_world()
        case.perform(case.next_transition(0, case.other))
        case.read_everything()


def reinstall(case: StateCase) -> list[Command]:
    _read_a_used_world(case)
    *despawns, disposing = case.disposal(case.world)
    case.require(*despawns, disposing)
    case.install(case.world)
    return [disposing]


def install_again(case: StateCase) -> list[Command]:
    _read_a_used_world(case)
    handle = case.new_name("plugin")
    return [{"op": "install", "world": case.world, "handle": handle}]


def _actions_on_each_token() -> Iterator[tuple[str, Action]]:
    for index, letter in enumerate(_LETTERS):
        for target in ("new", "old", "third"):
            yield f"request {letter} {target}", partial(request, index, target, False)
            yield f"force {letter} {target}", partial(request, index, target, True)
        for edge in EDGES:
            yield f"scope to {edge} {letter}", partial(scope, index, edge, False)
            yield f"scope to next {edge} {letter}", partial(scope, index, edge, True)
            yield f"subscribe to {edge} {letter}", partial(subscribe, index, edge, False)
            yield f"release from {edge} {letter}", partial(release, index, edge, False)


_ACTIONS: dict[str, Action] = {
    **dict(_actions_on_each_token()),
    "request unknown": partial(request_unknown, False),
    "force unknown": partial(request_unknown, True),
    "request foreign": request_foreign,
    "request in other world": partial(request_in_other_world, False),
    "force in other world": partial(request_in_other_world, True),
    "read": read,
    "read other world": read_other_world,
    "spawn": spawn,
    "scope twice alike": partial(scope_twice, "enter", 0, "enter"),
    "scope twice": partial(scope_twice, "exit", 0, "enter"),
    "scope for both tokens": partial(scope_twice, "enter", 1, "exit"),
    "scope existing": scope_existing,
    "scope to unknown": scope_unknown,
    "scope in other world": scope_in_other_world,
    "scope and despawn": scope_and_despawn,
    "despawn oldest": partial(despawn, 0),
    "despawn newest": partial(despawn, -1),
    "despawn among others": partial(despawn_among_others, "enter"),
    "replace entity": replace_entity,
    "subscribe to next": partial(subscribe, 0, "exit", True),
    "subscribe and release": partial(subscribe_and_release, 1),
    "release twice": partial(subscribe_and_release, 2),
    "subscribe twice": subscribe_twice,
    "release oldest": release_oldest,
    "release first of three": partial(release_among_others, 0),
    "release last of three": partial(release_among_others, 2),
    "define and request": define_and_request,
    "define again": partial(define_again, None),
    "define again otherwise": define_again_and_request,
    "define again without variants": partial(define_again, []),
    "define without variants": partial(define_wrongly, []),
    "define with a repeat": partial(define_wrongly, ["menu", "play", "menu"]),
    "define wrongly, then rightly": define_wrongly_then_rightly,
}
_ONLY_IN_CALLBACKS: dict[str, Action] = {
    "release the one before": partial(release_in_round, 0),
    "release itself": partial(release_in_round, 1),
    "release the next": partial(release_in_round, 2),
    "throw": throw,
    "throw with both requested": throw_with_both_requested,
}
_ONLY_AT_TOP_LEVEL: dict[str, Action] = {
    "frame": partial(transition, ()),
    "transition of A": partial(transition, (0,)),
    "transition of B": partial(transition, (1,)),
    "transition of both": partial(transition, (1, 0)),
    "re-entry of A": reenter,
    "frame in other world": lambda case: [case.frame(case.other_world())],
    "transition in other world": transition_in_other_world,
    "define B late": define_as_second_token,
    **{f"add {name}": partial(add_system, name) for name in (INPUT, BEFORE, AFTER, TRANSFORMS)},
    "new world": move_to_new_world,
    "new world, used before the install": move_to_world_used_before_install,
    **{
        f"new world with {' and '.join(systems)}": partial(move_to_world_with_systems, systems)
        for systems in ((INPUT,), (BEFORE,), (AFTER,), (TRANSFORMS,), (INPUT, TRANSFORMS), (AFTER, BEFORE))
    },
    "new app": partial(move_to_app, False),
    "new app with its own world": partial(move_to_app, True),
    "world without the plugin": add_world_without_plugin,
    "dispose of other world": dispose_of_other_world,
    "dispose, then new world": partial(dispose, False),
    "new world, then dispose": partial(dispose, True),
    "reinstall": reinstall,
    "install again": install_again,
}
_CALLBACKS = {
    "exit A": Place(),
    "enter A": Place(edge="enter"),
    "exit B": Place(token=1),
    "enter B": Place(token=1, edge="enter"),
    "exit A, re-entering": Place(reentry=True),
    "enter A, re-entering": Place(edge="enter", reentry=True),
    "enter A in other world": Place(edge="enter", in_other_world=True),
}
_SYSTEMS = {name: Place(system=name) for name in (BEFORE, AFTER, INPUT, TRANSFORMS)}


def _events() -> Iterator[Event[StateCase]]:
    for name, action in (_ONLY_AT_TOP_LEVEL | _ACTIONS).items():
        yield Event(name, partial(StateCase.do, action=action))
    for where, place in (_CALLBACKS | _SYSTEMS).items():
        actions = _ONLY_IN_CALLBACKS | _ACTIONS if where in _CALLBACKS else _ACTIONS
        for name, action in actions.items():
            yield Event(f"{where}: {name}", partial(StateCase.schedule, place=place, action=action))
        returning = partial(StateCase.schedule, place=place, action=lambda case: [], returns=True)
        yield Event(f"{where}: return true", returning)


EVENTS = in_order_of(
    [
        "transition of A",
        "request A new",
        "force A old",
        "exit A: throw",
        "enter A: throw with both requested",
        "enter A: request A third",
        "exit A: request B new",
        "dispose, then new world",
        "define B late",
        "new app",
        "transition in other world",
        "enter A: scope to next exit A",
        "force unknown",
        "dispose of other world",
        "exit A: release itself",
        "subscribe and release",
        "replace entity",
        "system before: request A third",
        "system after: request A old",
        "frame",
        "request A old",
        "request B new",
        "force A third",
        "re-entry of A",
        "exit A: force A new",
        "exit A: scope to enter A",
        "exit A: read",
        "enter B: request A third",
        "enter A, re-entering: throw",
        "enter A: request in other world",
        "enter A: request unknown",
        "system before: read",
        "system before: scope to exit A",
        "scope twice",
        "scope for both tokens",
        "subscribe to next",
        "release oldest",
        "define again otherwise",
        "define with a repeat",
        "new world",
        "world without the plugin",
    ],
    list(_events()),
)
