"""Both checkers reject each marked line, and no other."""

from enum import Enum
from typing import Literal

from tickstate import (
    AnyStateError,
    StateToken,
    World,
    add_on_enter,
    add_on_exit,
    create_app,
    define_state,
    despawn_on_enter,
    despawn_on_exit,
    get_state,
    in_state,
    on_enter,
    on_exit,
    set_next_state,
    set_next_state_force,
)
from tickstate.fsm import FSM, State, Transition

Door = Enum("Door", ["SHUT", "OPEN"])
Lamp = Enum("Lamp", ["OFF", "ON"])
DOOR = define_state("Door", Door)
LEVEL: StateToken[Literal["menu", "play"]] = define_state("Level", ["menu", "play"])
TYPO: StateToken[Literal["menu", "play"]] = define_state("Typo", ["menu", "paly"])  # rejected
world = World()

set_next_state(world, LEVEL, "paly")  # rejected
set_next_state_force(world, LEVEL, "paly")  # rejected
despawn_on_exit(world, world.spawn(), LEVEL, "paly")  # rejected
despawn_on_enter(world, world.spawn(), LEVEL, "paly")  # rejected
add_on_enter(LEVEL, "paly", print)  # rejected
add_on_exit(LEVEL, "paly", print)  # rejected
on_enter(LEVEL, "paly")  # rejected
on_exit(LEVEL, "paly")  # rejected
in_state(LEVEL, "paly")  # rejected
set_next_state(world, DOOR, Door.OPNE)  # rejected
set_next_state(world, DOOR, Lamp.ON)  # rejected
set_next_state(world, DOOR, "OPEN")  # rejected
get_state(world, LEVEL).value.upper()  # rejected
LEVEL.default = "play"  # rejected
LEVEL.indices["play"] = 0  # rejected
create_app(object())  # rejected


def wrong_detail(error: AnyStateError) -> None:
    if error.code == "state-not-registered":
        print(error.detail.valid)  # rejected


class Guard:
    hp = 10


machine = FSM[Guard]("patrol", {"patrol": State()})
machine.update("a string", 0.1)  # rejected
machine.current = "dead"  # rejected
Transition[Guard]("*", "dead", when=lambda guard, info: guard.mana)  # rejected
State[Guard](update=lambda guard, dt, info: 3)  # rejected

door = FSM[Guard, Door](Door.SHUT, {Door.SHUT: State(), Door.OPEN: State()})
door.go(Guard(), Door.OPNE)  # rejected
door.go(Guard(), "OPEN")  # rejected
door.is_in(Lamp.ON)  # rejected
FSM[Guard, Door](Door.SHUT, {"OPEN": State()})  # rejected
State[Guard, Door](update=lambda guard, dt, info: "OPEN")  # rejected
Transition[Guard, Door]("SHUT", Door.OPEN, when=lambda guard, info: True)  # rejected
Transition[Guard, Door]([Door.SHUT, Lamp.ON], Door.OPEN, when=lambda guard, info: True)  # rejected
Transition[Guard, Literal["menu", "play"]]("mneu", "play", when=lambda guard, info: True)  # rejected
