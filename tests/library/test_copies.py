"""`pickle`, `copy` and `deepcopy`."""

import copy
import itertools
import multiprocessing
import operator
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import pytest

from tickstate import (
    TRANSITION_STATES,
    AlreadyDefinedError,
    ComponentAlreadyPresentError,
    DeadEntityError,
    DefaultRequiredError,
    Err,
    InvalidVariantError,
    NotRegisteredError,
    Ok,
    ScheduleError,
    add_on_enter,
    create_app,
    define_state,
    despawn_on_exit,
    fresh_registry,
    get_previous_state,
    get_state,
    in_state,
    set_next_state,
)
from tickstate.fsm import FSM, Definition, FSMError, State, Transition, UnknownStateError


def pickled(value):
    return pickle.loads(pickle.dumps(value))


each_way = pytest.mark.parametrize("duplicate", [pickled, copy.copy, copy.deepcopy])
each_deep_way = pytest.mark.parametrize("duplicate", [pickled, copy.deepcopy])


def after_a_second(log, info):
    return info.time >= 1


def note_change(source, to, log):
    log.append(to)


def call_context(hook, *_):
    hook()


def ring(size=3):
    """Each state leads to the next after a second."""
    names = [str(number) for number in range(size)]
    guards = [Transition(name, to, after_a_second) for name, to in zip(names, [*names[1:], "0"], strict=True)]
    return Definition("0", dict.fromkeys(names, State()), guards)


@each_way
@pytest.mark.parametrize("size", [3, 1000])
def test_a_copied_machine_goes_on_from_where_it_was_and_apart(duplicate, size):
    machine, log = FSM.from_definition(ring(size)), []
    release = machine.on_change(note_change)
    machine.start(log)
    machine.update(log, 0.5)
    twin = duplicate(machine)
    release()
    twin.update(log, 0.5)
    twin.update(log, 1)
    assert (log, twin.current) == (["1", "2"], "2")
    assert machine.snapshot == {"running": True, "current": "0", "timeInState": 0.5}


@each_way
def test_a_machine_that_was_not_started_can_be(duplicate):
    for twin in duplicate(FSM.from_definition(ring())), FSM.from_definition(duplicate(ring())):
        assert not twin.snapshot["running"]
        twin.start([])
        twin.update([], 1)
        assert twin.is_in("1")


@each_way
def test_a_machine_copied_in_a_hook_is_idle_with_no_go_waiting(duplicate):
    machine, twins = FSM("a", {"a": State(), "b": State(enter=call_context), "c": State()}), []
    machine.start(None)
    machine.go(lambda: (machine.go(None, "c"), twins.append(duplicate(machine))), "b")
    twins[0].update(None, 1)
    assert (twins[0].current, machine.current) == ("b", "c")
    twins[0].go(None, "a")
    assert twins[0].current == "a"


class Actor(FSM):
    """A machine with attributes of its own, whose hooks and listener refer back to it."""

    def __init__(self):
        self.log = []
        super().__init__("a", {"a": State(), "b": State(self.note)}, [Transition("a", "b", after_a_second)])
        self.release = self.on_change(self.note)
        self.start(None)

    def note(self, *_):
        self.log.append(self.current)


@each_deep_way
def test_hooks_and_handles_belong_to_the_copy(duplicate):
    actor = Actor()
    twin = duplicate(actor)
    twin.release()
    for each in actor, twin:
        each.update(None, 1)
    assert (actor.log, twin.log) == (["b", "b"], ["b"])


@each_way
@pytest.mark.parametrize(
    "error",
    [
        AlreadyDefinedError("Level", "game.py:3"),
        NotRegisteredError("Level"),
        InvalidVariantError("Level", "paly", ["play"]),
        DefaultRequiredError("Level", []),
        ComponentAlreadyPresentError(1, "hp"),
        DeadEntityError(1),
        ScheduleError("No."),
        FSMError("No."),
        UnknownStateError("paly", ["play"]),
    ],
    ids=lambda error: type(error).__name__,
)
def test_an_error_keeps_its_class_message_and_fields(duplicate, error):
    for twin in duplicate(error), duplicate(Err(error)).error:
        assert (type(twin), str(twin), vars(twin)) == (type(error), str(error), vars(error))


def test_an_error_in_a_worker_reaches_the_caller_and_the_pool_goes_on():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        with pytest.raises(DefaultRequiredError) as raised:
            pool.submit(define_state, "Level", []).result()
        assert raised.value.detail.name == "Level"
        assert pool.submit(operator.add, 1, 1).result() == 2


@each_way
def test_a_token_comes_back_as_itself(duplicate, level):
    assert duplicate(level) is level
    assert duplicate(Ok(level)) == Ok(level)


def test_a_token_is_loaded_by_its_name(level):
    saved = pickle.dumps(level)
    with fresh_registry():
        with pytest.raises(LookupError, match=r"'Level' is not defined.*Import the module"):
            pickle.loads(saved)
        namesake = define_state("Level", ["menu"])
        assert pickle.loads(saved) is namesake
        assert copy.copy(level) is copy.deepcopy(level) is level


def count_frame(world):
    world.insert_resource("frames", (world.get_resource("frames") or 0) + 1)


@each_way
def test_a_copied_world_goes_on_from_where_it_was_and_apart(duplicate, world, level):
    world.add_system("count", count_frame, after=[TRANSITION_STATES], run_if=in_state(level, "over"))
    despawn_on_exit(world, orc := world.spawn(hp=1), level, "play")
    set_next_state(world, level, "play")
    world.update()
    set_next_state(world, level, "over")
    twin = duplicate(world)
    world.remove_system("count")
    twin.update()
    assert (get_previous_state(twin, level), get_state(twin, level)) == (Ok("play"), Ok("over"))
    assert (twin.is_alive(orc), twin.get_resource("frames")) == (False, 1)
    assert (world.query("hp"), get_state(world, level)) == ([(orc, 1)], Ok("play"))
    assert world.is_alive(orc)


@each_way
def test_a_world_copied_in_a_callback_can_run_a_frame(duplicate, world, level):
    twins = []
    add_on_enter(level, "play", lambda world: twins.append(duplicate(world)))
    set_next_state(world, level, "play")
    world.update()
    twins[0].update()
    assert (len(twins), get_state(twins[0], level)) == (1, Ok("play"))


@each_way
def test_a_token_defined_after_the_copy_works_in_it(duplicate, world):
    twin = duplicate(world)
    boss = define_state("Boss", ["asleep", "awake"])
    assert get_state(twin, boss) == get_previous_state(twin, boss) == Ok("asleep")
    set_next_state(twin, boss, "awake")
    twin.update()
    assert (get_state(twin, boss), get_state(world, boss)) == (Ok("awake"), Ok("asleep"))


def test_a_deep_copy_keeps_to_its_world_s_tokens_whatever_registry_is_active(world, level):
    with fresh_registry():
        assert get_state(copy.deepcopy(world), level) == Ok("menu")


@each_deep_way
def test_a_copied_app_disposes_of_its_own_world(duplicate, level):
    app = create_app()
    second = create_app(app.world)
    twin, _ = duplicate((app, second))
    twin.dispose()
    assert (twin.world.resource_names, get_state(app.world, level)) == ((), Ok("menu"))


def test_a_loaded_world_numbers_on_from_its_last_entity(world, monkeypatch):
    saved = [world.spawn(), world.spawn()]
    monkeypatch.setattr("tickstate.ecs.world._numbers", itertools.count(1))  # As in a new process.
    loaded = pickled(world)
    assert saved[-1] < loaded.spawn() < loaded.spawn()


def test_a_world_loaded_in_another_process_keeps_its_states_and_reuses_no_number(world, level):
    despawn_on_exit(world, orc := world.spawn(hp=1), level, "play")
    world.despawn(dead := world.spawn())
    set_next_state(world, level, "play")
    world.update()
    code = f"""
import pickle, sys
from tickstate import *
level = define_state("Level", ["menu", "play", "over"])
world = pickle.load(sys.stdin.buffer)
print(world.spawn() > {dead}, get_state(world, level).value)
set_next_state(world, level, "over")
world.update()
print(world.is_alive({orc}))
"""
    output = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(world))
    assert output.split() == [b"True", b"play", b"False"]
