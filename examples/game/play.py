"""The systems of a level, and the app that runs them."""

from pathlib import Path

from examples.game.controls import Controls
from examples.game.plans import Tile, tile_at
from examples.game.scenes import open_menu
from examples.game.states import LEVEL, MODE, Mode
from tickstate import INPUT_SCAN, TRANSITION_STATES, App, World, create_app, in_state, set_next_state

THIEF_SPEED = 6.0  # Tiles a second.
ARMS_LENGTH = 0.6


def move_thief(world: World) -> None:
    [(_, thief)], [(_, plan)] = world.query("thief"), world.query("plan")
    east, south = world.get_resource("controls").direction

    def choose_next(tile: Tile) -> Tile:
        ahead = tile[0] + east, tile[1] + south
        return ahead if plan.is_open(ahead) else tile

    thief.walk(THIEF_SPEED * world.dt, choose_next)


def tick_guards(world: World) -> None:
    for _, guard in world.query("guard"):
        guard.mind.update(guard, world.dt)
        if guard.position.distance_to(guard.thief.position) < ARMS_LENGTH:
            set_next_state(world, MODE, Mode.caught).unwrap()


def loot(world: World) -> None:
    [(_, thief)], [(_, plan)], [(_, door)] = world.query("thief"), world.query("plan"), world.query("door")
    for gem, tile in world.query("gem"):
        if tile == tile_at(thief.position):
            world.despawn(gem)
    if door == tile_at(thief.position) and not world.query("gem"):
        set_next_state(world, LEVEL, plan.leads_to).unwrap()


def create_game(dev_root: Path | None = None) -> App[World]:
    app = create_app(plugins=[open_menu], dev_root=dev_root)
    app.world.insert_resource("controls", controls := Controls())
    app.world.add_system(INPUT_SCAN, controls.scan)
    # A pause needs no code in these systems: they do not run, so no guard's clock runs either.
    playing = in_state(MODE, Mode.playing)
    for system in move_thief, tick_guards, loot:
        app.world.add_system(system.__name__, system, after=[TRANSITION_STATES], run_if=playing)
    return app
