"""What each variant puts into the world. Nothing here despawns: the scopes do that."""

from functools import partial
from typing import TypeVar

from examples.game.guards import Guard
from examples.game.plans import PLANS
from examples.game.states import LEVEL, MODE, Level, Mode
from examples.game.walkers import Walker
from tickstate import (
    App,
    StateToken,
    World,
    add_on_enter,
    despawn_on_exit,
    set_next_state,
    set_next_state_force,
)

V = TypeVar("V")


def build_level(level: Level, world: World) -> None:
    plan = PLANS[level]
    thief = Walker(plan.find("@")[0])
    for entity in [
        world.spawn(plan=plan),
        world.spawn(thief=thief),
        world.spawn(door=plan.find(">")[0]),
        *(world.spawn(gem=tile) for tile in plan.find("*")),
        *(world.spawn(guard=Guard(plan, beat, thief)) for beat in plan.beats()),
    ]:
        despawn_on_exit(world, entity, LEVEL, level)
    set_next_state(world, MODE, Mode.playing).unwrap()


def add_banner(token: StateToken[V], variant: V, title: str, hint: str) -> None:
    add_on_enter(
        token,
        variant,
        lambda world: despawn_on_exit(world, world.spawn(banner=(title, hint)), token, variant),
    )


def open_menu(app: App[World]) -> None:
    """A plugin. The default variant is never entered, unless by force."""
    set_next_state_force(app.world, LEVEL, Level.menu).unwrap()


for each in Level:
    if each in PLANS:
        add_on_enter(LEVEL, each, partial(build_level, each))
    else:
        add_on_enter(LEVEL, each, lambda world: set_next_state(world, MODE, Mode.waiting).unwrap())

add_banner(LEVEL, Level.menu, "Night Shift", "Take every gem, then find the door.  Enter: start")
add_banner(LEVEL, Level.escaped, "You got away", "Enter: play again    Esc: menu")
add_banner(MODE, Mode.paused, "Paused", "P: go on    R: retry    Esc: menu")
add_banner(MODE, Mode.caught, "Caught", "R: retry    Esc: menu")
