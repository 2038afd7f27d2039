"""Both checkers accept all of this."""

from enum import Enum
from typing import Literal, assert_never, assert_type

from tickstate import (
    AnyStateError,
    App,
    Err,
    NotRegisteredError,
    Ok,
    StateToken,
    World,
    create_app,
    define_state,
    get_previous_state,
    get_state,
    in_state,
    set_next_state,
)
from tickstate.fsm import FSM, Definition, Info, State, Transition


class Weather(Enum):
    SUN = 1
    RAIN = 2


LevelId = Literal["menu", "play"]
LEVEL: StateToken[LevelId] = define_state("Level", ["menu", "play"])
WEATHER = define_state("Weather", Weather)
LOOSE = define_state("Loose", ["a", "b"])

world = assert_type(create_app(), App[World]).world
assert_type(get_state(world, LEVEL).unwrap(), LevelId)
assert_type(get_previous_state(world, WEATHER).unwrap(), Weather)
set_next_state(world, LEVEL, "play")
set_next_state(world, LOOSE, input())
world.add_system("rain", print, run_if=in_state(WEATHER, Weather.RAIN))


class Stage(World):
    pass


assert_type(create_app(Stage()).world, Stage)


def results_narrow() -> None:
    result = get_state(world, LEVEL)
    if result:
        assert_type(result.value, LevelId)
    else:
        assert_type(result.error, NotRegisteredError)
    if result.ok is False:
        assert_type(result.error, NotRegisteredError)
    match get_state(world, WEATHER):
        case Ok(weather):
            assert_type(weather, Weather)
        case Err(error):
            assert_type(error.code, Literal["state-not-registered"])


def details_narrow(error: AnyStateError) -> object:
    if error.code == "invalid-variant":
        return assert_type(error.detail.valid, tuple[object, ...])
    if error.code == "state-already-defined":
        return assert_type(error.detail.first_defined_at, str)
    if error.code == "state-default-required":
        return error.detail.variants
    if error.code == "state-not-registered":
        return error.detail.name
    assert_never(error)


class Guard:
    hp = 10


MIND: Definition[Guard] = Definition(
    "patrol",
    {
        "patrol": State(update=lambda guard, dt, info: "dead" if guard.hp < info.time else None),
        "dead": State(),
    },
    [Transition("*", "dead", when=lambda guard, info: assert_type(guard.hp, int) <= 0)],
)
machine = assert_type(FSM[Guard].from_definition(MIND), FSM[Guard])
machine.on_change(lambda source, to, guard: assert_type(guard, Guard))
machine.start(Guard())
assert_type(machine.current, str)
machine.go(Guard(), input())
machine = FSM("a", {"a": State(), "b": State()}, [Transition(["a", "b"], "a", lambda guard, info: True)])
plain = FSM("a", {"a": State[Guard](), "b": State[Guard]()})
plain.go(Guard(), "b")


def dry_up(guard: Guard, dt: float, info: Info) -> Weather | None:
    return Weather.SUN if info.time > 3 else None


SKY: Definition[Guard, Weather] = Definition(
    Weather.SUN,
    {Weather.SUN: State(), Weather.RAIN: State(update=dry_up)},
    [
        Transition("*", Weather.RAIN, when=lambda guard, info: guard.hp <= 0),
        Transition([Weather.SUN, Weather.RAIN], Weather.SUN, when=lambda guard, info: guard.hp > 0),
    ],
)
sky = FSM.from_definition(SKY)
assert_type(sky.current, Weather)
sky.on_change(lambda source, to, guard: assert_type(to, Weather))
screens = FSM[Guard, LevelId]("menu", {"menu": State(update=lambda guard, dt, info: "play"), "play": State()})
assert_type(screens.current, LevelId)
