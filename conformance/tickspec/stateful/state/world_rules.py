"""The rules of `WorldStateMachine` for worlds, the plugin and systems."""

from hypothesis import strategies as st
from hypothesis.stateful import MultipleResults, multiple, precondition, rule

from tickspec.model.state.schedule import INPUT, TRANSFORMS
from tickspec.stateful.state.callbacks import Action, Callback, Reads, actions
from tickspec.stateful.state.steps import WorldStateSteps
from tickspec.stateful.state.strategies import INSTALLED, Variant, variants, worlds

_MOST_WORLDS = 3


class WorldRules(WorldStateSteps):
    @precondition(lambda self: self.declares("state.worlds") and len(self.model.worlds) < _MOST_WORLDS)
    @rule(target=worlds, kind=st.sampled_from([*INSTALLED, "without the plugin", "without the plugin"]))
    def add_world(self, kind: str) -> MultipleResults[str]:
        """request.worlds-apart, plugin.app, error.not-registered"""
        world = self.make_world(kind)
        self.flush()
        return multiple(*filter(None, [world]))

    @rule(world=worlds, after_requesting=variants)
    def install(self, world: str, after_requesting: Variant) -> None:
        """request.initial. In a world that has had it, plugin.install-twice or plugin.reinstall."""
        self.ask_for(self.towards(world, after_requesting))
        self.send("install", world=world, handle=self.new_name("plugin"))

    @precondition(lambda self: self.declares("state.dispose"))
    @rule(target=worlds, world=worlds, pending=variants, force=st.booleans())
    def dispose(self, world: str, pending: Variant, force: bool) -> MultipleResults[str]:
        """plugin.dispose, plugin.footprint: a pending request is never served. A new world takes over."""
        self.ask_for(step := self.towards(world, pending), force)
        for name, entity in list(self.model.entities.items()):
            if entity.world == world and entity.alive and entity.scopes:
                self.queue("despawn", world=world, entity=name)
        for handle in self.disposers(world)[:1]:
            self.queue("release", handle=handle)
        self.queue("footprint", world=world)
        self.ask_for(step, force)
        self.queue("frame", world=world)
        self.send("footprint", world=world)
        is_last = not any(each.installed for each in self.model.worlds.values())
        successor = self.make_world(INSTALLED[1]) if is_last else None
        self.flush()
        return multiple(*filter(None, [successor]))

    @precondition(lambda self: self.declares("state.schedule"))
    @rule(
        world=worlds,
        name=st.sampled_from(["system 1", "system 2", INPUT, TRANSFORMS]),
        side=st.sampled_from(["before", "after"]),
        to=variants,
        does=actions,
    )
    def add_system(self, world: str, name: str, side: str, to: Variant, does: Action) -> None:
        """schedule.anchors, schedule.name: a system on one side of the transitions reads, and acts."""
        step = self.towards(world, to)
        self.insert_system(
            world, name, self.function(Callback((Reads(), does), once=True), step, "routine"), side
        )
        self.make_transition(step)
        self.flush()
