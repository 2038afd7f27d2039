"""The work of world states, and what it is measured against."""

import esper

from tests.benchmarks.timing import Work
from tickstate import (
    World,
    define_state,
    despawn_on_exit,
    fresh_registry,
    register_states_plugin,
    set_next_state_force,
)


def installed_world(tokens=1):
    with fresh_registry():
        defined = [define_state(f"State{number}", ["menu", "play"]) for number in range(tokens)]
        register_states_plugin(world := World())
    return world, defined[0]


def idle_frames(tokens, times):
    world, _ = installed_world(tokens)

    def run():
        for _ in range(times):
            world.update()

    return Work(run, times)


def dictionary_reads(keys, times):
    requests = {f"State{number}": None for number in range(keys)}
    names = list(requests)

    def run():
        for _ in range(times):
            for name in names:
                requests[name]

    return Work(run, times)


def transitions_beside(bystanders, times):
    world, level = installed_world()
    for number in range(bystanders):
        world.spawn(position=number)

    def run():
        for _ in range(times):
            set_next_state_force(world, level, "menu")
            world.update()

    return Work(run, times)


def despawning(entities):
    """Each entity has a position and a scope. The whole frame is timed."""
    world, level = installed_world()

    def prepare():
        for number in range(entities):
            despawn_on_exit(world, world.spawn(position=number), level, "menu")
        set_next_state_force(world, level, "menu")

    def run():
        world.update()
        assert not world.query("position")

    return Work(run, prepare=prepare)


class Scope:
    pass


def esper_deleting(entities):
    def prepare():
        esper.clear_database()
        for number in range(entities):
            esper.create_entity(number, Scope())

    def run():
        for entity, _ in esper.get_component(Scope):
            esper.delete_entity(entity, immediate=True)
        # This also has esper free its cached rows, which would otherwise keep the components alive.
        assert not esper.get_component(int)

    return Work(run, prepare=prepare)
