"""The moves that change what surrounds the states: late tokens, worlds, the plugin and systems."""

from itertools import cycle

from tickspec.fuzz.moves import command
from tickspec.fuzz.state.crowds import Crowds
from tickspec.model.state.data import Disposer
from tickspec.model.state.schedule import INPUT, TRANSFORMS, TRANSITIONS, running_order

_MOST_WORLDS = 4
_MOST_SYSTEMS = 5


class Hosting(Crowds):
    def define_late(self) -> None:
        if self.undefined:
            self.define_next()
        elif len(self.leads) < 5:
            self.cast_another()

    def add_world(self) -> None:
        if len(self.model.worlds) < _MOST_WORLDS:
            self.open_world(installed=self.choose.percent(70))

    def add_world_with_systems(self) -> None:
        count = len(self.model.worlds)
        if "state.schedule" in self.capabilities and count < _MOST_WORLDS:
            self.open_world(installed=False)
            for world in list(self.model.worlds)[count:]:
                self._install_among_systems(world)

    def plug_in(self) -> None:
        self.install(self.any_world())

    def dispose(self) -> None:
        disposers = [(name, held) for name, held in self.model.handles.items() if isinstance(held, Disposer)]
        # With the only plugin gone the rest of a case sees little, so that is kept for few cases.
        is_last = sum(world.installed for world in self.model.worlds.values()) < 2
        reinstalls = "plugin.reinstall" in self.situations
        if "state.dispose" not in self.capabilities or (
            is_last and not reinstalls and self.choose.percent(60)
        ):
            return
        for handle, held in self.choose.some(disposers, 1):
            self.take_down(held.world.name, handle)
            if reinstalls:
                self.install(held.world.name)
            elif is_last:
                self.open_world(installed=True)

    def take_down(self, world: str, handle: str) -> None:
        if self.choose.percent(50):
            self.send(self.spot(world).request(force=self.forced()))
        for name, entity in list(self.model.entities.items()):
            if entity.world == world and entity.alive and entity.scopes:
                self.send({"op": "despawn", "world": world, "entity": name})
        if self.send({"op": "release", "handle": handle}):
            if self.choose.percent(40):
                self.define_late()
            self.send({"op": "footprint", "world": world})
            self.send(self.spot(world).request(force=self.forced()))
            self.frame(world)
            self.send({"op": "footprint", "world": world})

    def finish(self) -> None:
        super().finish()
        if self.leads and "state.dispose" in self.capabilities and self.choose.percent(30):
            for handle, held in list(self.model.handles.items()):
                if isinstance(held, Disposer) and not held.released:
                    self.take_down(held.world.name, handle)
                    self.observe()

    def add_system(self) -> None:
        """At some place in the running order, with no more constraints than keep that order single."""
        world = self.model.worlds[self.any_world()]
        order = running_order(world)
        if "state.schedule" not in self.capabilities or order is None or len(world.systems) >= _MOST_SYSTEMS:
            return
        if not world.installed:
            if not world.disposed and not world.systems:
                self._install_among_systems(world.name)
            return
        middle = order.index(TRANSITIONS)
        name = self.choose.pick((INPUT, TRANSFORMS, self.fresh("system")))
        lowest = middle + 1 if name == TRANSFORMS else 0
        place = self.choose.between(lowest, middle if name == INPUT else len(order))
        given = {TRANSITIONS} if name in (INPUT, TRANSFORMS) else set()
        after = [other for other in order[:place][-1:] if other not in given]
        before = [other for other in order[place:][:1] if other not in given]
        hook = self.write_script(self.fresh("routine"), self.spot(world.name), system=True)
        self.send(command("system", world=world.name, system=name, hook=hook, before=before, after=after))

    def mirror_systems(self) -> None:
        """One name for a system in every world, on alternate sides of the transitions."""
        if not {"state.schedule", "state.worlds"} <= self.capabilities:
            return
        if len(self.model.worlds) < 2:
            self.open_world(installed=True)
        name, worlds = self.fresh("system"), self.model.worlds
        bare = [each for each, world in worlds.items() if world.installed and not world.systems]
        for world, side in zip(bare, cycle(self.choose.some(("before", "after"), 2)), strict=False):
            hook = self.script(self.fresh("routine"), self.survey(world))
            self.send({"op": "system", "world": world, "system": name, "hook": hook, side: [TRANSITIONS]})
            self.cross(self.spot(world))

    def _install_among_systems(self, world: str) -> None:
        """The systems are there first, and may have run without the plugin."""
        anchored = self.choose.percent(50)
        first, second = (INPUT, TRANSFORMS) if anchored else (self.fresh("system"), self.fresh("system"))
        constraints = [] if anchored else [TRANSITIONS]
        added: list[str] = []
        for name in self.choose.pick(((first,), (second,), (first, second))):
            hook = self.script(self.fresh("routine"), self.survey(world))
            before, after = (constraints, []) if name == first else ([], [*added, *constraints])
            self.send(command("system", world=world, system=name, hook=hook, before=before, after=after))
            added.append(name)
        self.count_footprint(world)
        self.install(world)
