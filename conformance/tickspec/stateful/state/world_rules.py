"""The rules of `WorldStateMachine` for worlds, the plugin and systems."""

from hypothesis import strategies as st
from hypothesis.stateful import MultipleResults, multiple, precondition, rule

from tickspec.model import names
from tickspec.model.case_builder import command
from tickspec.model.state.schedule import INPUT, TRANSFORMS, TRANSITIONS
from tickspec.stateful.state.callbacks import Action, Callback, Reads, Requests, actions
from tickspec.stateful.state.steps import WorldStateSteps
from tickspec.stateful.state.strategies import EDGES, INSTALLED, Variant, variants, worlds

_MOST_WORLDS = 4
_ANCHORED = (INPUT, TRANSITIONS, TRANSFORMS)


def _has_room(self: WorldStateSteps) -> bool:
    return self.declares("state.worlds") and len(self.model.worlds) < _MOST_WORLDS


def _with_anchors_in_order(systems: list[str]) -> list[str]:
    anchored = iter(_ANCHORED)
    return [next(anchored) if name in _ANCHORED else name for name in systems]


_orders = st.permutations([INPUT, "think", TRANSITIONS, "draw", TRANSFORMS])


class WorldRules(WorldStateSteps):
    @precondition(_has_room)
    @rule(target=worlds, kind=st.sampled_from([*INSTALLED, "without the plugin", "without the plugin"]))
    def add_world(self, kind: str) -> MultipleResults[str]:
        """request.worlds-apart, plugin.app, error.not-registered"""
        world = self.make_world(kind)
        self.flush()
        return multiple(*filter(None, [world]))

    @precondition(lambda self: len(self.model.worlds) > 1)
    @rule(to=variants, force=st.booleans())
    def one_request_in_every_world(self, to: Variant, force: bool) -> None:
        """request.worlds-apart: a frame serves its own world alone."""
        steps = [self.towards(world, to) for world in self.model.worlds]
        for step in steps:
            self.scoped_entity(step, "exit")
            self.ask_for(step, force)
        for step in steps:
            self.queue("frame", world=step.world)
        self.flush()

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
        self.dispose_of(world)
        self.queue("footprint", world=world)
        self.ask_for(step, force)
        self.queue("frame", world=world)
        self.send("footprint", world=world)
        is_last = not any(each.installed for each in self.model.worlds.values())
        successor = self.make_world(INSTALLED[1]) if is_last else None
        self.flush()
        return multiple(*filter(None, [successor]))

    @precondition(lambda self: _has_room(self) and self.declares("state.dispose"))
    @rule(target=worlds, kind=st.sampled_from(INSTALLED), then_a_new_world=st.booleans())
    def dispose_of_an_older_world(self, kind: str, then_a_new_world: bool) -> MultipleResults[str]:
        """request.worlds-apart, plugin.late-token: a younger one keeps its scopes, and gets later tokens."""
        older, younger = self.make_world(kind), self.make_world(kind)
        if not (older and younger):
            return multiple()
        self.watch([self.define_token(self.unused_token(), names.VARIANTS[:2])])
        steps = [self.onwards(world, token) for world in (older, younger) for token in self.watched[-2:]]
        entities = [self.scoped_entity(step, edge) for step in steps for edge in EDGES]
        self.dispose_of(older)
        if then_a_new_world:
            self.make_world(kind)
        self.watch([self.define_token(self.unused_token(), names.VARIANTS[:2])])
        for token in self.watched[-3:]:
            self.make_transition(self.onwards(younger, token))
        self.look_for(entities)
        self.flush()
        return multiple(younger)

    @precondition(lambda self: _has_room(self) and self.declares("state.schedule"))
    @rule(
        running=_orders.map(_with_anchors_in_order),
        adding=_orders,
        requesting=st.sampled_from(["think", "draw", INPUT]),
        to=variants,
    )
    def systems_run_as_declared(
        self, running: list[str], adding: list[str], requesting: str, to: Variant
    ) -> None:
        """schedule.anchors, schedule.name, plugin.footprint: a new world gets them one by one, with a frame
        after each. Each names those that came before it, except where an anchor needs no constraint.
        """
        if not (world := self.make_world("without the plugin")):
            return
        step, hooks = self.towards(world, to), dict[str, str]()
        for name in adding:
            if name == TRANSITIONS:
                self.queue("footprint", world=world)
                self.queue("install", world=world, handle=self.new_name("plugin"))
            else:
                named = {*hooks, TRANSITIONS} - set(_ANCHORED if name in _ANCHORED else ())
                sides = {"after": running[: running.index(name)], "before": running[running.index(name) :]}
                constraints = {side: [n for n in others if n in named] for side, others in sides.items()}
                hooks[name] = self.function(Callback((Reads(),)), step, "routine")
                self.queue(**command("system", world=world, system=name, hook=hooks[name], **constraints))
            self.queue("frame", world=world)
        self.make_transition(step, force=True)
        self.script(hooks[requesting], list(Requests("the old variant").commands(step)), once=True)
        self.queue("frame", world=world)
        self.read_tokens(world, [to.token])
        self.dispose_of(world)
        self.send("footprint", world=world)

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
