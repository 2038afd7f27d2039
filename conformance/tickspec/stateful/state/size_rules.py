"""The rules of `WorldStateMachine` that reach a size."""

from hypothesis import strategies as st
from hypothesis.stateful import MultipleResults, multiple, precondition, rule

from tickspec.stateful.state.callbacks import OBSERVER, Callback, Requests
from tickspec.stateful.state.steps import WorldStateSteps
from tickspec.stateful.state.strategies import (
    Token,
    Variant,
    edges,
    token_names,
    tokens,
    variants,
    worlds,
)
from tickspec.stateful.strategies import rooms, sizes


class SizeRules(WorldStateSteps):
    @precondition(lambda self: self.is_short())
    @rule(world=worlds, to=variants, edge=edges, count=sizes(300))
    def many_callbacks(self, world: str, to: Variant, edge: str, count: int) -> None:
        """callback.match, callback.unsubscribe"""
        step = self.towards(world, to)
        handles = [self.subscribe(step, edge) for _ in range(self.room_for("callbacks", count))]
        self.make_transition(step)
        for handle in handles[:-1]:
            self.queue("release", handle=handle)
        self.make_transition(step.reversed())
        self.make_transition(step)
        self.flush()

    @precondition(lambda self: self.is_short())
    @rule(world=worlds, to=variants, edge=edges, count=sizes(600))
    def many_entities(self, world: str, to: Variant, edge: str, count: int) -> None:
        """scope.exit, scope.enter, pipeline.order: they go in their step, and later tokens get their turn."""
        step = self.towards(world, to)
        entities = [self.scoped_entity(step, edge) for _ in range(self.room_for("scopes", count))]
        self.subscribe(step, edge, OBSERVER)
        for token in self.watched[-2:]:
            self.ask_for(self.onwards(world, token))
        self.make_transition(step)
        self.look_for(entities)
        self.flush()

    @precondition(lambda self: self.is_short())
    @rule(world=worlds, to=variants, edge=edges, count=sizes(300), one_by_one=st.booleans())
    def many_entities_die_early(
        self, world: str, to: Variant, edge: str, count: int, one_by_one: bool
    ) -> None:
        """scope.dead-skipped: one by one, each may get the id of the one before."""
        step, count = self.towards(world, to), self.room_for("scopes", count + 1) - 1
        entities = (self.scoped_entity(step, edge) for _ in range(count))
        for entity in entities if one_by_one else list(entities):
            self.queue("despawn", world=world, entity=entity)
        newcomers = [self.spawn_entity(world), self.scoped_entity(step, edge)]
        self.make_transition(step)
        self.look_for(newcomers)
        self.flush()

    @precondition(lambda self: self.is_short())
    @rule(world=worlds, waiting=variants, count=sizes(66), in_a_chain=st.booleans())
    def many_tokens(self, world: str, waiting: Variant, count: int, in_a_chain: bool) -> None:
        """pipeline.token-order. In a chain, where each requests the next, pipeline.cross-token."""
        self.ask_for(self.towards(world, waiting), force=True)
        unused = [self.unused_token() for _ in range(self.room_for("tokens", count))]
        tokens = list(filter(None, (self.define_token(name, rooms(2)) for name in unused)))
        steps = [self.onwards(world, token.name) for token in tokens]
        chained = Callback((Requests("the new variant", "the next token"),) * in_a_chain, once=True)
        for step in steps:
            self.subscribe(step, "enter", chained)
        for step in steps[:1] if in_a_chain else steps[::-1]:
            self.ask_for(step)
        self.queue("frame", world=world)
        self.read_tokens(world, [*self.watched[-4:], *(token.name for token in tokens)])
        self.flush()

    @precondition(lambda self: self.is_short())
    @rule(target=tokens, world=worlds, name=token_names, count=sizes(300))
    def many_variants(self, world: str, name: str, count: int) -> MultipleResults[Token]:
        """define.token, pipeline.flip, scope.enter"""
        defined = self.watch([self.define_token(name, rooms(min(count, self.model.limit("variants"))))])
        self.visit_every_variant(world, defined)
        self.flush()
        return multiple(*defined)

    @precondition(lambda self: self.is_short())
    @rule(world=worlds, to=variants, count=sizes(300), chained=st.booleans())
    def many_frames(self, world: str, to: Variant, count: int, chained: bool) -> None:
        """pipeline.idle. Where callbacks keep the token going, pipeline.chained."""
        there = self.towards(world, to)
        onward = Callback((Requests("the old variant"),))
        legs = (there, there.reversed()) if chained else ()
        handles = [self.subscribe(leg, "enter", onward) for leg in legs]
        self.ask_for(there)
        for _ in range(self.room_for("frames", count + 100) - 100):
            self.queue("frame", world=world)
        for handle in handles:
            self.queue("release", handle=handle)
        self.read_tokens(world, [to.token])
        self.make_transition(self.onwards(world, to.token))
        self.flush()

    @precondition(lambda self: self.is_short())
    @rule(world=worlds, to=variants, count=sizes(300))
    def many_requests(self, world: str, to: Variant, count: int) -> None:
        """request.last-wins"""
        step = self.towards(world, to)
        for _ in range(count - 1):
            self.ask_for(step.reversed(), force=True)
        self.make_transition(step)
        self.flush()
