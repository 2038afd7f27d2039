"""The actions on world states that can be made only between frames."""

from contextlib import suppress

from tickspec.model import names
from tickspec.protocol import Command
from tickspec.systematic.case import LeftOutError
from tickspec.systematic.state.actions import request, request_in_other_world
from tickspec.systematic.state.case import StateCase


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
    case.move_to(case.add_world(installed=False, counted=True))
    for name in systems:
        add_system(name, case)
    case.send(case.frame())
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
    new = case.add_world(counted=True) if new_world_first else ""
    case.dispose(old)
    case.require(asking, case.frame(old))
    case.move_to(new or case.add_world(counted=True))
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
