"""World states as a Hypothesis machine. Each docstring names the rules that the model judges there."""

from dataclasses import replace
from itertools import pairwise

from hypothesis import strategies as st
from hypothesis.stateful import MultipleResults, consumes, initialize, invariant, multiple, precondition, rule

from tickspec.model import names
from tickspec.model.state.data import Registration
from tickspec.stateful.state.callbacks import (
    OBSERVER,
    Action,
    Callback,
    Releases,
    Throws,
    actions,
    actions_in_situations,
    callbacks,
)
from tickspec.stateful.state.name_rules import NameRules
from tickspec.stateful.state.size_rules import SizeRules
from tickspec.stateful.state.strategies import (
    EDGES,
    INSTALLED,
    Token,
    Variant,
    edges,
    entities,
    handles,
    token_names,
    tokens,
    variant_lists,
    variants,
    worlds,
)
from tickspec.stateful.state.world_rules import WorldRules


class WorldStateMachine(WorldRules, NameRules, SizeRules):
    """The headline behaviours, transitions, tokens, callbacks and entities. Its bases have the rest."""

    # The Bundles, for the rules of a subclass.
    tokens, variants, worlds, entities, handles = tokens, variants, worlds, entities, handles

    @initialize(target=tokens, variants=variant_lists)
    def first_token(self, variants: tuple[str, ...]) -> MultipleResults[Token]:
        """define.token. After `first_world`, plugin.late-token."""
        return self._define(names.TOKENS[0], variants)

    @initialize(
        target=worlds,
        kind=st.sampled_from(INSTALLED[:2] * 2 + INSTALLED[2:]),
        after_a_callback=st.booleans(),
    )
    def first_world(self, kind: str, after_a_callback: bool) -> str:
        """request.initial, plugin.app"""
        for token in self.model.tokens if after_a_callback else ():
            where = {"state": token, "variant": self.model.tokens[token][-1], "edge": "enter"}
            self.queue("subscribe", **where, hook=self.script("callback"), handle=self.new_name("handle"))
        world = self.make_world(kind) or self.make_world(INSTALLED[0])
        self.flush()
        return str(world)

    @invariant()
    def every_state_reads_as_the_model_says(self) -> None:
        """request.deferred, pipeline.idle, pipeline.clear, request.worlds-apart, error.not-registered"""
        for world in self.model.worlds:
            self.read_tokens(world, self.watched[-4:])
        self.flush()

    @precondition(lambda self: self.model.entities)
    @invariant()
    def entities_live_as_long_as_the_model_says(self) -> None:
        """scope.exit, scope.enter, scope.others-survive"""
        self.look_for(list(self.model.entities)[-8:])
        self.flush()

    # The five headline behaviours

    @rule(world=worlds, to=variants, force=st.booleans())
    def request_is_deferred_by_one_frame(self, world: str, to: Variant, force: bool) -> None:
        """request.deferred, request.last-wins: nothing that can be read changes until a frame runs."""
        self.ask_for(self.towards(world, to), force)
        self.flush()

    @rule(world=worlds, to=variants)
    def eight_steps_run_in_order(self, world: str, to: Variant) -> None:
        """pipeline.flip, pipeline.order: a callback on each edge reads the state and the entities."""
        step = self.towards(world, to)
        for edge in EDGES:
            self.scoped_entity(step, edge)
        for edge in EDGES:
            self.subscribe(step, edge, OBSERVER)
        self.make_transition(step)
        self.flush()

    @rule(world=worlds, token=tokens, edge=edges)
    def forced_request_fires_again(self, world: str, token: Token, edge: str) -> None:
        """pipeline.same-state, pipeline.force: only with force does the current variant fire again."""
        step = self.onwards(world, token.name)
        step = replace(step, new=step.old)
        hook = self.script(self.new_name("callback"))
        for each in EDGES:
            where = {"state": token.name, "variant": step.old, "edge": each}
            self.queue("subscribe", **where, hook=hook, handle=self.new_name("handle"))
        entity = self.scoped_entity(step, edge)
        for force in (False, True, False):
            self.ask_for(step, force)
            self.queue("frame", world=world)
            self.send("alive", world=world, entity=entity)

    @rule(world=worlds, token=tokens, force=st.booleans())
    def four_error_codes_come_in_order(self, world: str, token: Token, force: bool) -> None:
        """error.codes, error.shape, error.detail: the list of codes, then the cause of each in turn."""
        self.queue("codes")
        self.define_token(token.name, [*token.variants[:299], names.UNKNOWN])
        for bare in [name for name, each in self.model.worlds.items() if not each.installed]:
            self.ask_for(self.onwards(bare, token.name), force)
        self.ask_for(self.towards(world, Variant(token.name, names.UNKNOWN)), force)
        self.send("define", state=self.unused_token(), variants=[])

    @precondition(lambda self: self.declares("throw"))
    @rule(world=worlds, to=variants, edge=edges, force=st.booleans(), first=st.none() | actions)
    def callback_error_bubbles_with_no_rollback(
        self, world: str, to: Variant, edge: str, force: bool, first: Action | None
    ) -> None:
        """throw.bubbles, throw.no-rollback, throw.later-tokens, throw.request-stays"""
        step = self.towards(world, to)
        for other in self.watched[-3:]:
            self.ask_for(self.onwards(world, other))
        for each in EDGES:
            self.scoped_entity(step, each)
        self.subscribe(step, "enter")
        self.subscribe(step, edge, Callback((*filter(None, [first]), Throws()), once=True))
        self.make_transition(step, force)
        self.flush()

    # Transitions

    @rule(world=worlds, times=st.sampled_from([1, 1, 2, 4]))
    def frames_run(self, world: str, times: int) -> None:
        """pipeline.idle, pipeline.clear"""
        for _ in range(times):
            self.queue("frame", world=world)
        self.flush()

    @rule(world=worlds, to=variants, force=st.booleans(), on_exit=callbacks, on_enter=callbacks)
    def transition(self, world: str, to: Variant, force: bool, on_exit: Callback, on_enter: Callback) -> None:
        """callback.match, pipeline.chained, scope.during-transition: the callbacks act, re-enter or throw."""
        step = self.towards(world, to)
        self.spawn_entity(world)
        for edge in EDGES:
            self.scoped_entity(step, edge)
        self.subscribe(step, "exit", on_exit)
        self.subscribe(step, "enter", on_enter)
        self.make_transition(step, force)
        self.flush()

    @rule(world=worlds, acting=tokens, edge=edges, callback=callbacks, others_are_due=st.booleans())
    def several_tokens_in_one_frame(
        self, world: str, acting: Token, edge: str, callback: Callback, others_are_due: bool
    ) -> None:
        """pipeline.token-order, pipeline.cross-token: the requests come in the reverse order."""
        for token in [name for name in reversed(self.some_tokens(3)) if name != acting.name]:
            other = self.onwards(world, token)
            self.subscribe(other, edge, OBSERVER)
            self.scoped_entity(other, edge)
            if others_are_due:
                self.ask_for(other)
        step = self.onwards(world, acting.name)
        self.subscribe(step, edge, callback)
        self.scoped_entity(step, edge)
        self.make_transition(step)
        self.send("frame", world=world)

    @rule(
        world=worlds,
        requests=st.lists(st.tuples(st.integers(0, 2), st.booleans()), min_size=2, max_size=4),
        idle_frames=st.integers(0, 2),
    )
    def several_requests_for_one_frame(
        self, world: str, requests: list[tuple[int, bool]], idle_frames: int
    ) -> None:
        """request.last-wins, pipeline.token-order: each is the place of a token, and whether it is forced."""
        for _ in range(idle_frames):
            self.queue("frame", world=world)
        known = self.some_tokens(3)
        for place, force in requests:
            step = self.onwards(world, known[place % len(known)])
            self.subscribe(step, "exit")
            self.ask_for(replace(step, new=step.old) if force else step, force)
        self.send("frame", world=world)

    @rule(world=worlds, to=variants, legs=st.integers(2, 5), scoped_to=st.none() | edges)
    def go_back_and_forth(self, world: str, to: Variant, legs: int, scoped_to: str | None) -> None:
        """callback.match, scope.exit, scope.enter: a second visit is like the first."""
        step = self.towards(world, to)
        for _ in range(legs):
            if scoped_to:
                self.scoped_entity(step, scoped_to)
            self.make_transition(step)
            step = step.reversed()
        self.flush()

    # Tokens

    @precondition(lambda self: len(self.watched) < 5)
    @rule(target=tokens, name=token_names, variants=variant_lists)
    def define(self, name: str, variants: tuple[str, ...]) -> MultipleResults[Token]:
        """define.token, plugin.late-token. For a name in use, define.duplicate-name."""
        return self._define(name, variants)

    def _define(self, name: str, variants: tuple[str, ...]) -> MultipleResults[Token]:
        defined = self.watch([self.define_token(name, variants)])
        self.flush()
        return multiple(*defined)

    @rule(name=token_names, like=tokens, repeated=st.sampled_from([0, -1]), at=st.sampled_from([-1, 0, 1]))
    def define_with_a_repeated_variant(self, name: str, like: Token, repeated: int, at: int) -> None:
        """define.needs-variants, define.name-checked-first, define.rejected-leaves-nothing"""
        variants = list(like.variants[:299])
        variants.insert(len(variants) if at < 0 else at, variants[repeated])
        is_free = name not in self.model.tokens and not self.enters_situations()
        self.send("define", state=self.unused_token() if is_free else name, variants=variants)

    @rule(world=worlds, near=variants, force=st.booleans())
    def request_unknown_variants(self, world: str, near: Variant, force: bool) -> None:
        """error.invalid-variant, error.not-registered-first: a pending request stays as it was."""
        for wrong in (*names.near_misses(near.name), *names.VARIANTS, "", "__proto__", "%s{", near.token):
            if wrong not in self.model.tokens[near.token]:
                for other in [token for token in self.watched if wrong in self.model.tokens[token]][:1]:
                    self.ask_for(self.towards(world, Variant(other, wrong)))
                self.ask_for(self.towards(world, Variant(near.token, wrong)), force)
        self.flush()

    # Callbacks

    @rule(target=handles, world=worlds, on=variants, edge=edges, callback=callbacks)
    def add_callback(self, world: str, on: Variant, edge: str, callback: Callback) -> str:
        """callback.match, callback.order"""
        step = self.towards(world, on)
        handle = self.subscribe(step if edge == "enter" else step.reversed(), edge, callback)
        self.flush()
        return handle

    @rule(target=handles, handle=handles, on=variants, edge=edges)
    def add_the_same_function_again(self, handle: str, on: Variant, edge: str) -> MultipleResults[str]:
        """callback.match. On the same edge, callback.handles."""
        held, again = self.model.handles.get(handle), self.new_name("handle")
        if not isinstance(held, Registration):
            return multiple()
        self.send("subscribe", state=on.token, variant=on.name, edge=edge, hook=held.hook, handle=again)
        return multiple(again)

    @rule(handle=consumes(handles))
    def release(self, handle: str) -> None:
        """callback.unsubscribe"""
        self.send("release", handle=handle)

    @rule(
        world=worlds,
        to=variants,
        edge=edges,
        count=st.integers(2, 5),
        which=st.lists(st.integers(0, 4), min_size=1, max_size=3, unique=True),
    )
    def release_some_of_several(
        self, world: str, to: Variant, edge: str, count: int, which: list[int]
    ) -> None:
        """callback.unsubscribe: the others are still called, before and after a newcomer."""
        step = self.towards(world, to)
        handles = [self.subscribe(step, edge) for _ in range(count)]
        for place in which:
            self.queue("release", handle=handles[place % count])
            handles.append(self.subscribe(step, edge))
        self.make_transition(step)
        self.flush()

    @rule(world=worlds, to=variants, edge=edges, leave=st.lists(st.booleans(), min_size=1, max_size=4))
    def callbacks_release_themselves(self, world: str, to: Variant, edge: str, leave: list[bool]) -> None:
        """callback.unsubscribe: at the next visit only the others are called."""
        step = self.towards(world, to)
        for leaves in leave:
            self.subscribe(step, edge, Callback((Releases(),) * leaves))
        for leg in (step, step.reversed(), step):
            self.make_transition(leg)
        self.flush()

    @rule(world=worlds, edge=edges, by_a_callback=st.booleans())
    def release_the_only_callback(self, world: str, edge: str, by_a_callback: bool) -> None:
        """callback.unsubscribe, callback.labels, scope.exit: its edge keeps its label and its entities."""
        defined = filter(None, (self.define_token(self.unused_token(), names.VARIANTS[:2]) for _ in range(2)))
        for earlier, later in pairwise([self.onwards(world, token.name) for token in defined]):
            entity, handle = self.scoped_entity(later, edge), self.subscribe(later, edge)
            self.read_label(later, edge)
            if by_a_callback:
                self.subscribe(earlier, edge, Callback((Releases("the latest handle"),)))
            else:
                self.queue("release", handle=handle)
            self.ask_for(earlier)
            self.make_transition(later)
            self.read_label(later, edge)
            self.look_for([entity])
        self.flush()

    # Entities

    @rule(target=entities, world=worlds, to=variants, edge=edges)
    def spawn_scoped(self, world: str, to: Variant, edge: str) -> str:
        """scope.exit, scope.enter, scope.marker"""
        entity = self.spawn_entity(world)
        self.scope(entity, to, edge)
        return entity

    @rule(entity=entities, to=variants, edge=edges)
    def scope(self, entity: str, to: Variant, edge: str) -> None:
        """scope.one-marker, scope.marker"""
        if known := self.model.entities.get(entity):
            self.queue("scope", world=known.world, entity=entity, state=to.token, variant=to.name, edge=edge)
        self.read_markers(entity, dict.fromkeys([*self.watched[-2:], to.token]))
        self.flush()

    @rule(world=worlds, on=st.lists(edges, min_size=2, max_size=5), backwards=st.booleans())
    def scope_one_entity_for_several_tokens(self, world: str, on: list[str], backwards: bool) -> None:
        """scope.one-marker, scope.dead-skipped: the first scope that fires takes it, and none outlives it."""
        known = self.some_tokens(len(on))
        for token in known:
            self.make_transition(self.onwards(world, token))
        steps, entity = [self.onwards(world, token) for token in known], self.spawn_entity(world)
        for step, edge in zip(steps, on, strict=False):
            self.scoped_entity(step, edge, entity)
        self.scoped_entity(steps[0].reversed(), on[0], entity)
        self.read_markers(entity, known)
        for step in steps[::-1] if backwards else steps:
            self.make_transition(step)
            self.look_for([entity])
            self.read_markers(entity := self.spawn_entity(world), known)
        self.flush()

    @rule(
        world=worlds,
        to=variants,
        edge=edges,
        which=st.lists(st.integers(0, 3), min_size=1, max_size=3),
        scopes_newcomer=st.booleans(),
    )
    def despawn_before_the_transition(
        self, world: str, to: Variant, edge: str, which: list[int], scopes_newcomer: bool
    ) -> None:
        """scope.dead-skipped: of four scoped entities some die first, and newcomers may get their ids."""
        step = self.towards(world, to)
        scoped = [self.scoped_entity(step, edge) for _ in range(4)]
        for place in which:
            self.queue("despawn", world=world, entity=scoped[place])
            newcomer = self.spawn_entity(world)
            self.queue("marker", world=world, entity=newcomer, state=to.token)
            if scopes_newcomer:
                self.queue("scope", world=world, entity=newcomer, **step.edge("exiting the new"))
        self.make_transition(step)
        self.flush()

    # Where only a SHOULD says what happens

    @precondition(lambda self: self.enters_situations())
    @rule(world=worlds, to=variants, edge=edges, does=actions_in_situations)
    def middle_one_of_three_callbacks_acts(self, world: str, to: Variant, edge: str, does: Action) -> None:
        """callback.snapshot, callback.order, throw.ends-frame, pipeline.chained-same,
        plugin.token-in-callback
        """
        step = self.towards(world, to)
        self.subscribe(step, edge)
        self.subscribe(step, edge, Callback((does,), once=True))
        self.subscribe(step, edge)
        self.make_transition(step)
        self.flush()

    @precondition(lambda self: self.enters_situations())
    @rule(handle=handles)
    def release_twice(self, handle: str) -> None:
        """callback.handles"""
        self.queue("release", handle=handle)
        self.send("release", handle=handle)

    @precondition(lambda self: self.enters_situations())
    @rule(world=worlds, token=tokens, edge=edges)
    def scope_to_an_unknown_variant(self, world: str, token: Token, edge: str) -> None:
        """scope.unknown-variant"""
        self.scope(self.spawn_entity(world), Variant(token.name, names.UNKNOWN), edge)
