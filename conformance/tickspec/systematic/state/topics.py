"""The topics of world states: the events whose every run is made."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import compress

from tickspec.model import names
from tickspec.model.case_builder import GeneratorConfig
from tickspec.model.state.schedule import INPUT, TRANSFORMS
from tickspec.protocol import Command
from tickspec.systematic.case import Event, LeftOutError, Topic, named
from tickspec.systematic.state import actions
from tickspec.systematic.state.case import EDGES, Action, StateCase, Transition
from tickspec.systematic.state.events import EVENTS, TOKENS


def _open_bare(config: GeneratorConfig, number: int) -> StateCase:
    """Every second has odd names. Every third has a small token first, and variants that no event uses."""
    tokens: dict[str, Sequence[str]] = dict(TOKENS)
    if number % 2 and config.allowed.failed.isdisjoint(("define.any-text", "callback.no-alias")):
        first, second, _ = names.three_odd_names(number // 2, but=[""])
        variants = names.three_odd_names(number // 2)
        tokens = {first: variants, second: [*variants[1:], "over"]}
    used = list(tokens)
    if number % 3 == 1 and config.allowed.limits.keys().isdisjoint(("tokens", "variants")):
        tokens = {"Zone": ["shop"], **tokens, used[1]: ["shop", "credits", *tokens[used[1]]]}
    case = StateCase(config, tokens, counted=True)
    case.tokens = [token for token in used if token in case.variants]
    case.variants = {token: case.variants[token][-3:] for token in case.tokens}
    if number % 3 == 2:
        # The long probe then finds whether the labels have stayed the same.
        case.read_everything(full=True)
    return case


def _open_watched(config: GeneratorConfig, number: int, reads: Sequence[str] = ()) -> StateCase:
    """Each variant has a callback on both edges, so the calls show every transition."""
    case = _open_bare(config, number)
    script = [{"op": op, "world": case.world, "state": token} for op in reads for token in case.tokens]
    for token, variants in case.variants.items():
        for variant in variants:
            hook = case.script(f"at {variant} of {token}", script)
            for edge in EDGES:
                case.subscribe(Transition(case.world, token, variant, variant), edge, hook)
    return case


def _open_with_systems(config: GeneratorConfig, number: int) -> StateCase:
    """Its callbacks read the tokens. Each pair of cases has other anchors."""
    case = _open_watched(config, number, reads=["current"])
    for anchor in compress((INPUT, TRANSFORMS), divmod(number // 2 % 4, 2)):
        with suppress(LeftOutError):
            case.add_system(anchor)
    return case


def _events(names: list[str], own: Mapping[str, Action] | None = None) -> list[Event[StateCase]]:
    at_top_level = (Event(name, partial(StateCase.do, action=each)) for name, each in (own or {}).items())
    return [*named(names, EVENTS), *at_top_level]


# Scopes


def _living(at: int, case: StateCase) -> str:
    known = case.model.entities
    case.entities = [name for name in case.entities if name in known and known[name].alive]
    if not case.entities:
        case.require(*actions.spawn(case))
    return case.entities[at]


def _scope_living(at: int, index: int, edge: str, case: StateCase) -> list[Command]:
    """It may have a scope for that token already."""
    return [case.next_transition(index).scope(_living(at, case), edge)]


def _despawn_living(at: int, times: int, case: StateCase) -> list[Command]:
    return [{"op": "despawn", "world": case.world, "entity": _living(at, case)}] * times


# Callbacks. All are on one edge, so that they share one list.


def _subscribe(releases_itself: bool, case: StateCase) -> list[Command]:
    subscription = case.subscription(case.next_transition(0), "enter")
    if releases_itself:
        case.script(subscription["hook"], [{"op": "release", "handle": subscription["handle"]}], once=True)
    case.handles.append(subscription["handle"])
    return [subscription]


def _release(at: int, case: StateCase) -> list[Command]:
    known = case.model.handles
    case.handles = [name for name in case.handles if name in known and not known[name].released]
    if not case.handles:
        case.require(*_subscribe(False, case))
    if at < 0:
        # An edge's callbacks and scopes may share a record.
        case.spawn_scoped(case.next_transition(0), "enter")
    return [{"op": "release", "handle": case.handles.pop(min(at, len(case.handles) - 1))}]


def _round_trip(case: StateCase) -> list[Command]:
    there = case.next_transition(0)
    return [there.request(), case.frame(), there.reversed().request(), case.frame()]


def _forced_round_trip_in_other_world(case: StateCase) -> list[Command]:
    """With a frame between, in which a request that is left over would show."""
    there, frame = case.next_transition(0, case.other_world()), case.frame(case.other_world())
    return [there.request(force=True), frame, frame, there.reversed().request(), frame]


def _round_trip_with_error(case: StateCase) -> list[Command]:
    """From a callback that has released itself. Other scripts run first, or their order would matter."""
    if any(hook.once for hook in case.model.hooks.values()):
        case.require(*_round_trip(case))
    subscription = case.subscription(case.next_transition(0), "enter")
    release = {"op": "release", "handle": subscription["handle"]}
    case.script(subscription["hook"], [release, *actions.throw(case)], once=True)
    return [subscription, *_subscribe(False, case), *_round_trip(case)]


# Worlds


def _installed(case: StateCase) -> list[str]:
    return [name for name, world in case.model.worlds.items() if world.installed]


def _dispose_of_oldest(case: StateCase) -> list[Command]:
    if _installed(case)[:1] in ([], [case.world]):
        case.move_to(case.add_world(counted=True))
    case.dispose(_installed(case)[0])
    return []


def _define_late(case: StateCase) -> list[Command]:
    """Later transitions of B are its own."""
    token = case.unused_token()
    case.require({"op": "define", "state": token, "variants": list(names.VARIANTS[:2])})
    case.variants[token], case.tokens[1:] = names.VARIANTS[:2], [token]
    case.subscribe(case.next_transition(1), "enter")
    case.spawn_scoped(case.next_transition(1), "exit")
    return []


def _request_everywhere(case: StateCase) -> list[Command]:
    last = len(case.tokens) - 1
    return [case.next_transition(last, world).request() for world in _installed(case)[-3:]]


def _frame_everywhere(case: StateCase) -> list[Command]:
    return [case.frame(world) for world in _installed(case)[-3:]]


TOPICS = {
    "requests": Topic(
        _open_watched,
        _events(
            [
                *("request A new", "request A old", "force A old", "request B new", "request B old", "frame"),
                *("exit A: request A third", "enter A: request unknown", "enter A: request B new"),
                *("exit A: request B old", "enter B: request A third", "enter B: force A old"),
            ]
        ),
    ),
    "errors": Topic(
        _open_watched,
        _events(
            [
                *("request A old", "force A third", "request B new", "frame", "transition in other world"),
                *("exit A: throw", "enter A, re-entering: throw", "enter B: throw"),
                *("exit A: request A third", "exit A: request B new", "enter B: request A third"),
            ]
        ),
    ),
    "scopes": Topic(
        _open_bare,
        _events(
            [
                "scope to exit A",
                "scope to enter A",
                "spawn",
                "transition of A",
                "transition of B",
                "re-entry of A",
            ],
            {
                "round trip": _round_trip,
                "scope newest to exit A": partial(_scope_living, -1, 0, "exit"),
                "scope newest to exit B": partial(_scope_living, -1, 1, "exit"),
                "scope oldest to enter A": partial(_scope_living, 0, 0, "enter"),
                "despawn oldest living": partial(_despawn_living, 0, 1),
                "despawn newest living twice": partial(_despawn_living, -1, 2),
            },
        ),
    ),
    "errors and scopes": Topic(
        _open_bare,
        _events(
            [
                *("scope to exit A", "scope to enter A", "transition of A", "frame", "exit A: throw"),
                *("enter A: throw", "exit A, re-entering: throw", "enter A: scope to next exit A"),
            ]
        ),
    ),
    "callbacks": Topic(
        _open_bare,
        _events(
            [],
            {
                "subscribe": partial(_subscribe, False),
                "subscribe for one call": partial(_subscribe, True),
                "release the first": partial(_release, 0),
                "release the second": partial(_release, 1),
                "release the last": partial(_release, -1),
                "round trip": _round_trip,
                "round trip with an error": _round_trip_with_error,
                "forced round trip in other world": _forced_round_trip_in_other_world,
            },
        ),
    ),
    "systems": Topic(
        _open_with_systems,
        _events(
            [
                *("request A new", "frame", "enter A: request A third", "system before: request A third"),
                *("system after: request A third", "system after: request A old", "force A old"),
                *("system after: force A old", "system after: read", "request B new"),
            ]
        ),
    ),
    "worlds": Topic(
        _open_watched,
        _events(
            ["new world", "new app", "dispose, then new world", "transition of A"],
            {
                "dispose of oldest": _dispose_of_oldest,
                "define late": _define_late,
                "request everywhere": _request_everywhere,
                "frame everywhere": _frame_everywhere,
            },
        ),
    ),
}
