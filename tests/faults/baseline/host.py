"""The entities and the schedule under the baseline world states."""

from tests.faults.baseline.world import DuplicateComponentError, System, World
from tickspec.adapter import StateCalls


class Host(StateCalls):
    duplicate_component = DuplicateComponentError

    def world(self):
        return World()

    def spawn(self, world):
        world.spawned += 1
        entity = self.new_entity(world)
        world.entities[entity] = {}
        return entity

    def new_entity(self, world):
        return world.spawned

    def despawn(self, world, entity):
        world.entities.pop(entity, None)

    def alive(self, world, entity):
        return entity in world.entities

    def attach(self, world, entity, component, marker):
        if component in world.entities[entity]:
            raise DuplicateComponentError(component)
        world.entities[entity][component] = marker

    def marker(self, world, entity, component):
        return world.entities[entity].get(component)

    def footprint(self, world):
        return len(world.systems), len(world.components), len(world.slots)

    def system(self, world, name, run, before, after):
        world.systems[name] = System(run, before, after)

    def frame(self, world):
        world.frames += 1
        for name in self.schedule(world):
            self.run_system(world, name)

    def run_system(self, world, name):
        world.systems[name].run(world)

    def schedule(self, world):
        waiting, order = dict(world.systems), []
        while waiting:
            ready = [name for name in waiting if not any(self.precedes(world, it, name) for it in waiting)]
            if not ready:
                raise ValueError("the systems form a cycle")
            order.append(self.pick(ready))
            del waiting[order[-1]]
        return order

    def precedes(self, world, first, second):
        return second in world.systems[first].before or first in world.systems[second].after

    def pick(self, ready):
        return ready[0]
