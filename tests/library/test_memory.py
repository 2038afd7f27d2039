import gc
import sys
import tracemalloc
import weakref

import pytest

from tickstate import (
    World,
    add_on_enter,
    create_app,
    despawn_on_exit,
    register_states_plugin,
    set_next_state_force,
)
from tickstate.fsm import FSM, Definition, State


def bytes_kept_by(work):
    # A first run, since coverage keeps some kilobytes for code that it has not seen yet.
    work()
    tracemalloc.start()
    try:
        work()
        gc.collect()
        return tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()


def retries(world, level, times):
    release = add_on_enter(level, "menu", lambda w: despawn_on_exit(w, w.spawn(hp=[]), level, "menu"))
    for _ in range(times):
        set_next_state_force(world, level, "menu")
        world.update()
    release()


def test_transitions_with_spawns_leave_memory_flat(world, level):
    assert bytes_kept_by(lambda: retries(world, level, 10_000)) < 10_000
    assert len(world.query("hp")) == 1


@pytest.mark.slow
def test_a_million_of_them_do_too(world, level):
    # Counted in blocks, since tracing this many allocations would take a minute.
    gc.collect()
    before = sys.getallocatedblocks()
    retries(world, level, 1_000_000)
    gc.collect()
    assert sys.getallocatedblocks() - before < 1_000


def test_a_thousand_installs_and_disposals_leave_memory_flat(level):
    world = World()

    def cycle():
        for _ in range(1_000):
            dispose = register_states_plugin(world)
            retries(world, level, 2)
            dispose()
            world.despawn(world.query("hp")[0][0])

    assert bytes_kept_by(cycle) < 10_000


def test_systems_that_come_and_go_leave_memory_flat():
    world = World()

    def cycle():
        for number in range(1_000):
            world.add_system(f"system {number}", print, before=[f"a{number}"], after=[f"b{number}"])
            world.remove_system(f"system {number}")

    assert bytes_kept_by(cycle) < 10_000


def test_a_dropped_world_is_collected_without_a_disposal(level):
    app = create_app()
    retries(app.world, level, 2)
    world = weakref.ref(app.world)
    del app
    gc.collect()
    assert world() is None


def test_a_running_machine_takes_at_most_160_bytes():
    definition = Definition("0", {str(number): State() for number in range(50)})
    machines = [None] * 3_000

    def fill():
        for place in range(len(machines)):
            machines[place] = machine = FSM.from_definition(definition)
            machine.start(None)
            release = machine.on_change(lambda source, to, machine: machine.go(machine, "2"))
            machine.go(machine, "1")
            release()
            machine.update(None, 0.5)

    # Rounding drops a few hundred bytes that the interpreter keeps once. An object grows by 8 at least.
    assert bytes_kept_by(fill) // len(machines) <= 160
