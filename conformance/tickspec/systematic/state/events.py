"""The events of world states: each action in each place."""

from collections.abc import Iterator
from functools import partial

from tickspec.model.case_builder import GeneratorConfig
from tickspec.model.state.schedule import INPUT, TRANSFORMS
from tickspec.systematic.case import Event, in_order_of
from tickspec.systematic.state import actions, top_level
from tickspec.systematic.state.case import AFTER, BEFORE, EDGES, Action, Place, StateCase

# The tokens share variants, at other indices, and their definition is not in alphabetical order.
TOKENS = {"Mode": ("menu", "play", "pause"), "Level": ("play", "menu", "over")}
_LETTERS = ("A", "B")


def open_case(config: GeneratorConfig) -> StateCase:
    """Two tokens in a world, with callbacks that show their transitions and entities that these take."""
    case = StateCase(config, TOKENS, counted=True)
    first = case.next_transition(0)
    for edge in EDGES:
        hook = case.script(f"on {edge}")
        for index in range(len(case.tokens)):
            case.subscribe(case.next_transition(index), edge, hook)
        case.subscribe(first.reversed(), edge, hook)
    case.scope_to_next_transition()
    return case


def _actions_on_each_token() -> Iterator[tuple[str, Action]]:
    for index, letter in enumerate(_LETTERS):
        for target in ("new", "old", "third"):
            yield f"request {letter} {target}", partial(actions.request, index, target, False)
            yield f"force {letter} {target}", partial(actions.request, index, target, True)
        for edge in EDGES:
            yield f"scope to {edge} {letter}", partial(actions.scope, index, edge, False)
            yield f"scope to next {edge} {letter}", partial(actions.scope, index, edge, True)
            yield f"subscribe to {edge} {letter}", partial(actions.subscribe, index, edge, False)
            yield f"release from {edge} {letter}", partial(actions.release, index, edge, False)


_ACTIONS: dict[str, Action] = {
    **dict(_actions_on_each_token()),
    "request unknown": partial(actions.request_unknown, False),
    "force unknown": partial(actions.request_unknown, True),
    "request foreign": actions.request_foreign,
    "request what another enters": actions.request_anothers_target,
    "ask a world without the plugin": actions.ask_world_without_plugin,
    "request in other world": partial(actions.request_in_other_world, False),
    "force in other world": partial(actions.request_in_other_world, True),
    "read": actions.read,
    "read other world": actions.read_other_world,
    "spawn": actions.spawn,
    "scope twice alike": partial(actions.scope_twice, "enter", 0, "enter"),
    "scope twice": partial(actions.scope_twice, "exit", 0, "enter"),
    "scope for both tokens": partial(actions.scope_twice, "enter", 1, "exit"),
    "scope existing": actions.scope_existing,
    "scope to unknown": actions.scope_unknown,
    "scope in other world": actions.scope_in_other_world,
    "scope and despawn": actions.scope_and_despawn,
    "despawn oldest": partial(actions.despawn, 0),
    "despawn newest": partial(actions.despawn, -1),
    "despawn among others": partial(actions.despawn_among_others, "enter"),
    "replace entity": actions.replace_entity,
    "subscribe to next": partial(actions.subscribe, 0, "exit", True),
    "subscribe and release": partial(actions.subscribe_and_release, 1),
    "release twice": partial(actions.subscribe_and_release, 2),
    "subscribe twice": actions.subscribe_twice,
    "release oldest": actions.release_oldest,
    "release first of three": partial(actions.release_among_others, 0),
    "release last of three": partial(actions.release_among_others, 2),
    "define and request": actions.define_and_request,
    "define again": partial(actions.define_again, None),
    "define again otherwise": actions.define_again_and_request,
    "define again without variants": partial(actions.define_again_twice, []),
    "define again with a repeat": partial(actions.define_again_twice, ["menu", "menu"]),
    "define without variants": partial(actions.define_wrongly, []),
    "define with a repeat": partial(actions.define_wrongly, ["menu", "play", "menu"]),
    "define wrongly, then another": actions.define_wrongly_then_another,
    "define wrongly, then rightly": actions.define_wrongly_then_rightly,
}
_ONLY_IN_CALLBACKS: dict[str, Action] = {
    "release the one before": partial(actions.release_in_round, 0),
    "release itself": partial(actions.release_in_round, 1),
    "release the next": partial(actions.release_in_round, 2),
    "throw": actions.throw,
    "throw with both requested": actions.throw_with_both_requested,
}
_ONLY_AT_TOP_LEVEL: dict[str, Action] = {
    "frame": partial(top_level.transition, ()),
    "transition of A": partial(top_level.transition, (0,)),
    "transition of B": partial(top_level.transition, (1,)),
    "transition of both": partial(top_level.transition, (1, 0)),
    "re-entry of A": top_level.reenter,
    "frame in other world": lambda case: [case.frame(case.other_world())],
    "transition in other world": top_level.transition_in_other_world,
    "define B late": actions.define_as_second_token,
    **{f"add {name}": partial(top_level.add_system, name) for name in (INPUT, BEFORE, AFTER, TRANSFORMS)},
    "new world": top_level.move_to_new_world,
    "new world, used before the install": top_level.move_to_world_used_before_install,
    **{
        f"new world with {' and '.join(systems)}": partial(top_level.move_to_world_with_systems, systems)
        for systems in ((INPUT,), (BEFORE,), (AFTER,), (TRANSFORMS,), (INPUT, TRANSFORMS), (AFTER, BEFORE))
    },
    "new app": partial(top_level.move_to_app, False),
    "new app with its own world": partial(top_level.move_to_app, True),
    "world without the plugin": top_level.add_world_without_plugin,
    "dispose of other world": top_level.dispose_of_other_world,
    "dispose, then new world": partial(top_level.dispose, False),
    "new world, then dispose": partial(top_level.dispose, True),
    "reinstall": top_level.reinstall,
    "install again": top_level.install_again,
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
        possible = _ONLY_IN_CALLBACKS | _ACTIONS if where in _CALLBACKS else _ACTIONS
        for name, action in possible.items():
            # To the plugin an anchor is just a system on one side of it, so a few actions will do there.
            if where not in (INPUT, TRANSFORMS) or name.startswith(
                ("request", "force", "read", "scope to e")
            ):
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
        "system before: request A third",
        "subscribe and release",
        "replace entity",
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
