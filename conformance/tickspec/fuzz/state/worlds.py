"""The start and end of a seeded case, and the actions on tokens, worlds, the plugin and systems."""

from itertools import cycle

from tickspec.fuzz.choices import Choices
from tickspec.fuzz.state.case import StateCase
from tickspec.fuzz.state.scripts import choose_script_style, write_script
from tickspec.fuzz.state.tokens import TokenPlan
from tickspec.model import names
from tickspec.model.case_builder import GeneratorConfig, command
from tickspec.model.state.data import Disposer
from tickspec.model.state.schedule import INPUT, TRANSFORMS, TRANSITIONS, running_order

_MOST_WORLDS = 4
_MOST_SYSTEMS = 5


def open_case(config: GeneratorConfig, choices: Choices) -> StateCase:
    case = StateCase(config, choices)
    count = len(case.undefined)
    late = choices.pick((0, 0, 0, 1, count))
    while len(case.undefined) > late:
        define_next(case)
    open_world(case, installed=not choices.percent(12))
    while case.undefined and not case.active_tokens:
        define_next(case)
    if "state.worlds" in case.capabilities and choices.percent(25):
        open_world(case, installed=True)
    if choices.percent(35):
        case.watch_transitions(
            case.active_tokens, case.token_reads(case.any_world()) if choices.percent(40) else ()
        )
    choose_script_style(case)
    return case


def finish(case: StateCase) -> None:
    for world in list(case.model.worlds):
        case.frame(world)
        case.frame(world)
    case.read_tokens(list(case.model.tokens))
    case.ask_alive(case.entities)
    if case.active_tokens and "state.dispose" in case.capabilities and case.choose.percent(30):
        for handle, held in list(case.model.handles.items()):
            if isinstance(held, Disposer) and not held.released:
                dispose_of_plugin(case, held.world.name, handle)
                case.observe()


def define_next(case: StateCase) -> None:
    plan = case.undefined.pop(0)
    if case.send({"op": "define", "state": plan.token, "variants": plan.variants}):
        case.active_tokens.append(plan)


def define_another(case: StateCase) -> None:
    token = case.choose.pick(names.TOKENS)
    if token not in case.model.tokens:
        variants = case.choose.some(names.VARIANTS[:3], 2)
        case.undefined.append(TokenPlan(token, variants))
        define_next(case)


def define_late(case: StateCase) -> None:
    if case.undefined:
        define_next(case)
    elif len(case.active_tokens) < 5:
        define_another(case)


def open_world(case: StateCase, *, installed: bool) -> None:
    world = f"world {len(case.model.worlds) + 1}"
    if installed and "state.app" in case.capabilities and case.choose.percent(case.app_percent):
        app = {"op": "app", "world": world, "handle": case.new_name("plugin")}
        if case.send({**app, "own_world": True} if case.choose.percent(50) else app):
            return
    if not case.send({"op": "world", "world": world}):
        return
    if "state.inspect" in case.capabilities and case.choose.percent(40):
        count_footprint(case, world)
    if installed:
        install(case, world)


def count_footprint(case: StateCase, world: str) -> None:
    """After the host has done, once, all that may make it register things of its own."""
    case.send({"op": "despawn", "world": world, "entity": case.spawn(world)})
    case.frame(world)
    case.send({"op": "footprint", "world": world})


def install(case: StateCase, world: str) -> None:
    case.send({"op": "install", "world": world, "handle": case.new_name("plugin")})


def add_world(case: StateCase) -> None:
    if len(case.model.worlds) < _MOST_WORLDS:
        open_world(case, installed=case.choose.percent(70))


def add_world_with_systems(case: StateCase) -> None:
    count = len(case.model.worlds)
    if "state.schedule" in case.capabilities and count < _MOST_WORLDS:
        open_world(case, installed=False)
        for world in list(case.model.worlds)[count:]:
            _install_among_systems(case, world)


def install_plugin(case: StateCase) -> None:
    install(case, case.any_world())


def dispose(case: StateCase) -> None:
    disposers = [(name, held) for name, held in case.model.handles.items() if isinstance(held, Disposer)]
    # With the only plugin gone the rest of a case sees little, so that is kept for few cases.
    is_last = sum(world.installed for world in case.model.worlds.values()) < 2
    reinstalls = "plugin.reinstall" in case.situations
    if "state.dispose" not in case.capabilities or (is_last and not reinstalls and case.choose.percent(60)):
        return
    for handle, held in case.choose.some(disposers, 1):
        dispose_of_plugin(case, held.world.name, handle)
        if reinstalls:
            install(case, held.world.name)
        elif is_last:
            open_world(case, installed=True)


def dispose_of_plugin(case: StateCase, world: str, handle: str) -> None:
    if case.choose.percent(50):
        case.send(case.next_transition(world).request(force=case.forced()))
    for name, entity in list(case.model.entities.items()):
        if entity.world == world and entity.alive and entity.scopes:
            case.send({"op": "despawn", "world": world, "entity": name})
    if case.send({"op": "release", "handle": handle}):
        if case.choose.percent(40):
            define_late(case)
        case.send({"op": "footprint", "world": world})
        case.send(case.next_transition(world).request(force=case.forced()))
        case.frame(world)
        case.send({"op": "footprint", "world": world})


def add_system(case: StateCase) -> None:
    """At some place in the running order, with no more constraints than keep that order single."""
    world = case.model.worlds[case.any_world()]
    order = running_order(world)
    if "state.schedule" not in case.capabilities or order is None or len(world.systems) >= _MOST_SYSTEMS:
        return
    if not world.installed:
        if not world.disposed and not world.systems:
            _install_among_systems(case, world.name)
        return
    middle = order.index(TRANSITIONS)
    name = case.choose.pick((INPUT, TRANSFORMS, case.new_name("system")))
    lowest = middle + 1 if name == TRANSFORMS else 0
    place = case.choose.between(lowest, middle if name == INPUT else len(order))
    given = {TRANSITIONS} if name in (INPUT, TRANSFORMS) else set()
    after = [other for other in order[:place][-1:] if other not in given]
    before = [other for other in order[place:][:1] if other not in given]
    hook = write_script(case, case.new_name("system hook"), case.next_transition(world.name), system=True)
    case.send(command("system", world=world.name, system=name, hook=hook, before=before, after=after))


def mirror_systems(case: StateCase) -> None:
    """One name for a system in every world, on alternate sides of the transitions."""
    if not {"state.schedule", "state.worlds"} <= case.capabilities:
        return
    if len(case.model.worlds) < 2:
        open_world(case, installed=True)
    name, worlds = case.new_name("system"), case.model.worlds
    bare = [each for each, world in worlds.items() if world.installed and not world.systems]
    for world, side in zip(bare, cycle(case.choose.some(("before", "after"), 2)), strict=False):
        hook = case.script(case.new_name("system hook"), case.token_reads(world))
        case.send({"op": "system", "world": world, "system": name, "hook": hook, side: [TRANSITIONS]})
        case.perform(case.next_transition(world))


def _install_among_systems(case: StateCase, world: str) -> None:
    """The systems are there first, and may have run without the plugin."""
    anchored = case.choose.percent(50)
    first, second = (INPUT, TRANSFORMS) if anchored else (case.new_name("system"), case.new_name("system"))
    constraints = [] if anchored else [TRANSITIONS]
    added: list[str] = []
    for name in case.choose.pick(((first,), (second,), (first, second))):
        hook = case.script(case.new_name("system hook"), case.token_reads(world))
        before, after = (constraints, []) if name == first else ([], [*added, *constraints])
        case.send(command("system", world=world, system=name, hook=hook, before=before, after=after))
        added.append(name)
    count_footprint(case, world)
    install(case, world)
