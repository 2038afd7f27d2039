"""The actions on world states that can be made in a hook too."""

from tickspec.model import names
from tickspec.protocol import Command
from tickspec.systematic.case import LeftOutError
from tickspec.systematic.state.case import EDGES, StateCase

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


def request_anothers_target(case: StateCase) -> list[Command]:
    """The second token is asked for a variant that it lacks, and that the first is asked for too."""
    asking = case.next_transition(0).request(case.variants[case.tokens[0]][-1])
    if not case.place or (case.place.edge, case.place.reentry) == ("exit", False):
        case.require(asking)
    return [case.next_transition(1).request(asking["variant"])]


def ask_world_without_plugin(case: StateCase) -> list[Command]:
    world = case.add_world(installed=False)
    asking = case.running_transition(0).request() | {"world": world}
    return [asking, {"op": "current", "world": world, "state": case.tokens[0]}]


def request_in_other_world(force: bool, case: StateCase) -> list[Command]:
    return [case.next_transition(0, case.other_world()).request(force=force)]


def read(case: StateCase) -> list[Command]:
    for index in range(len(case.tokens)):
        case.running_transition(index)
    return case.reads_for_a_script()


def read_other_world(case: StateCase) -> list[Command]:
    """It has made a transition, so that its previous variant is not that of a new world."""
    case.perform(case.next_transition(0, world := case.other_world()))
    case.perform(case.next_transition(0, world))
    return [
        {"op": op, "world": world, "state": token} for op in ("current", "previous") for token in case.tokens
    ]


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
    case.require(transition.request())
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
    """An error is sometimes the same as the one before, and sometimes not."""
    return [{"op": "throw", "tag": f"error {case.scripted_calls // 3 + 1}"}]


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


def define_again_twice(first: list[str], case: StateCase) -> list[Command]:
    """A refusal for its variants must not give the name away."""
    return [*define_again(first, case), *define_again(None, case)]


def define_again_and_request(case: StateCase) -> list[Command]:
    """With a request pending, which neither refusal may touch."""
    step = case.next_transition(0)
    return [step.request(), *define_again(["play", "shop"], case), step.request("shop")]


def define_wrongly(variants: list[str], case: StateCase) -> list[Command]:
    return [{"op": "define", "state": case.unused_token(), "variants": variants}]


def define_wrongly_then_another(case: StateCase) -> list[Command]:
    """The second must not get the variants of the first."""
    wrong, (defining, asking) = define_wrongly(["shop", "over", "shop"], case), define_and_request(case)
    return [*wrong, defining, asking | {"variant": "shop"}]


def define_wrongly_then_rightly(case: StateCase) -> list[Command]:
    (wrong,) = define_wrongly([], case)
    return [wrong, wrong | {"variants": ["menu"]}]
