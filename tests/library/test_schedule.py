"""The order of systems, and changes to them."""

import graphlib
import random
from itertools import pairwise

import pytest

from tickstate import (
    INPUT_SCAN,
    TRANSITION_STATES,
    Ok,
    ScheduleError,
    World,
    add_on_enter,
    add_on_exit,
    create_app,
    define_state,
    get_state,
    register_states_plugin,
    set_next_state,
)


def add(world, name, **order):
    world.add_system(name, lambda world: world.get_resource("ran").append(name), **order)


def frame(world):
    world.insert_resource("ran", ran := [])
    world.update()
    return ran


@pytest.mark.parametrize("first", ["input", INPUT_SCAN])
@pytest.mark.parametrize("plugin_first", [True, False])
def test_input_think_and_draw_run_as_they_were_added(registry, first, plugin_first):
    world = create_app().world if plugin_first else World()
    add(world, first)
    add(world, "think", after=[TRANSITION_STATES])
    add(world, "draw")
    register_states_plugin(world)
    assert frame(world) == [first, "think", "draw"]


def test_a_late_system_moves_up_only_as_far_as_it_must():
    world = World()
    for name in "abc":
        add(world, name)
    add(world, "early", before=["b"])
    add(world, "late")
    assert frame(world) == ["a", "early", "b", "c", "late"]


def waits_for(systems):
    return {
        name: {other for other in systems if other in order["after"] or name in systems[other]["before"]}
        for name, order in systems.items()
    }


@pytest.mark.parametrize("seed", range(10))
def test_any_changes_keep_the_constraints_and_only_a_cycle_is_refused(seed):
    chance, world, systems, names = random.Random(seed), World(), {}, "abcdefgh"
    for _ in range(200):
        name = chance.choice(names)
        order = {side: chance.choices(names, k=chance.randrange(3)) for side in ("before", "after")}
        if systems.pop(name, None):
            world.remove_system(name)
        else:
            try:
                graphlib.TopologicalSorter(waits_for({**systems, name: order})).prepare()
            except graphlib.CycleError:
                with pytest.raises(ScheduleError, match="wait for each other"):
                    add(world, name, **order)
            else:
                add(world, name, **order)
                systems[name] = order
        ran, earlier = frame(world), waits_for(systems)
        assert sorted(ran) == sorted(systems)
        assert all(earlier[name] <= set(ran[:place]) for place, name in enumerate(ran))
        # Two neighbours are out of the order of adding only where a constraint says so.
        added = list(systems).index
        assert all(added(one) < added(two) or one in earlier[two] for one, two in pairwise(ran))


@pytest.mark.parametrize(
    ("name", "order", "message"),
    [("move", {}, "already a system named 'move'"), ("draw", {"before": "move"}, "other: 'move', 'draw'")],
)
def test_a_refused_system_changes_nothing(name, order, message):
    world = World()
    add(world, "move", before=["draw"])
    add(world, "sound", after="move")
    with pytest.raises(ScheduleError, match=message):
        add(world, name, **order)
    world.remove_system("absent")
    assert frame(world) == list(world.system_names) == ["move", "sound"]


def test_a_frame_cannot_start_in_a_frame():
    world = World()
    world.add_system("a", lambda world: world.update(9))
    with pytest.raises(ScheduleError):
        world.update(1)
    assert world.dt == 1
    world.remove_system("a")
    world.update(2)
    assert world.dt == 2


def test_a_level_s_plugin_comes_and_goes_from_the_next_frame(level):
    app, fibers = create_app(), []

    def weather(app):
        add(app.world, "rain", after=[TRANSITION_STATES])
        return lambda: app.world.remove_system("rain")

    add_on_enter(level, "play", lambda world: fibers.append(app.use(weather)))
    add_on_exit(level, "play", lambda world: fibers.pop().dispose())
    for variant, this_frame, next_frame in ("play", [], ["rain"]), ("over", ["rain"], []):
        set_next_state(app.world, level, variant)
        assert (frame(app.world), frame(app.world)) == (this_frame, next_frame)


def test_disposal_in_a_callback_ends_that_transition_and_serves_no_other(level):
    app, music, calls = create_app(), define_state("Music", ["off", "on"]), []
    add_on_exit(level, "menu", lambda world: app.dispose())
    for token, variant in (level, "play"), (music, "on"):
        add_on_enter(token, variant, lambda world, variant=variant: calls.append(variant))
        set_next_state(app.world, token, variant)
    app.update()
    assert (calls, app.world.resource_names, app.world.system_names) == (["play"], (), ())


def test_disposal_earlier_in_the_frame_serves_no_request(level):
    app, calls = create_app(), []
    add_on_enter(level, "play", calls.append)
    set_next_state(app.world, level, "play")
    app.world.add_system(INPUT_SCAN, lambda world: app.dispose())
    app.update()
    assert (calls, app.world.resource_names) == ([], ())


def test_an_install_in_a_frame_serves_requests_from_the_next(level):
    world = World()
    world.add_system("boot", lambda w: (register_states_plugin(w), set_next_state(w, level, "play").unwrap()))
    for variant in "menu", "play":
        world.update()
        assert get_state(world, level) == Ok(variant)
