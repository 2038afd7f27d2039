"""World states as a Hypothesis machine. Each docstring names the rules that the model judges there."""

from dataclasses import replace

from hypothesis import strategies as st
from hypothesis.stateful import (
    Bundle,
    MultipleResults,
    consumes,
    initialize,
    invariant,
    multiple,
    precondition,
    rule,
)

from tickspec.model import names
from tickspec.model.state.data import Registration
from tickspec.model.state.schedule import INPUT, TRANSFORMS
from tickspec.stateful.state.callbacks import (
    Action,
    Callback,
    LooksForEntities,
    Reads,
    Requests,
    Throws,
    actions,
    actions_in_situations,
    callbacks,
)
from tickspec.stateful.state.steps import WorldStateSteps
from tickspec.stateful.state.strategies import (
    EDGES,
    Token,
    Variant,
    edges,
    token_names,
    variant_lists,
    variants_of,
)
from tickspec.stateful.strategies import rooms, separators, similar_names, sizes

_INSTALLED = ["with the plugin", "counted, then installed", "of an app", "the game's own, in an app"]
_OBSERVER = Callback((Reads(), LooksForEntities()))
_MOST_WORLDS = 3


class WorldStateMachine(WorldStateSteps):
    tokens: Bundle[Token] = Bundle("tokens")
    worlds: Bundle[str] = Bundle("worlds")
    entities: Bundle[str] = Bundle("entities")
    handles: Bundle[str] = Bundle("handles")
    variants = tokens.flatmap(variants_of)

    @initialize(target=tokens, variants=variant_lists)
    def first_token(self, variants: tuple[str, ...]) -> MultipleResults[Token]:
        """define.token. After `first_world`, plugin.late-token."""
        return self._define(names.TOKENS[0], variants)

    @initialize(
        target=worlds,
        kind=st.sampled_from(_INSTALLED[:2] * 2 + _INSTALLED[2:]),
        after_a_callback=st.booleans(),
    )
    def first_world(self, kind: str, after_a_callback: bool) -> str:
        """request.initial, plugin.app"""
        for token in self.model.tokens if after_a_callback else ():
            where = {"state": token, "variant": self.model.tokens[token][-1], "edge": "enter"}
            self.queue("subscribe", **where, hook=self.script("callback"), handle=self.new_name("handle"))
        world = self.make_world(kind) or self.make_world(_INSTALLED[0])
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
            self.subscribe(step, edge, _OBSERVER)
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
        self.queue("define", state=token.name, variants=list(token.variants))
        for bare in [name for name, each in self.model.worlds.items() if not each.installed]:
            self.ask_for(self.onwards(bare, token.name), force)
        self.ask_for(self.towards(world, Variant(token.name, names.UNKNOWN)), force)
        self.send("define", state=names.numbered_token(100 + len(self.case.outcomes) % 400), variants=[])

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

    @precondition(lambda self: len(self.watched) > 1)
    @rule(world=worlds, acting=tokens, edge=edges, callback=callbacks, others_are_due=st.booleans())
    def several_tokens_in_one_frame(
        self, world: str, acting: Token, edge: str, callback: Callback, others_are_due: bool
    ) -> None:
        """pipeline.token-order, pipeline.cross-token: the requests come in the reverse order."""
        for token in [name for name in reversed(self.watched[-4:]) if name != acting.name]:
            other = self.onwards(world, token)
            self.subscribe(other, edge, _OBSERVER)
            self.scoped_entity(other, edge)
            if others_are_due:
                self.ask_for(other)
        step = self.onwards(world, acting.name)
        self.subscribe(step, edge, callback)
        self.make_transition(step)
        self.flush()

    @rule(world=worlds, to=variants, legs=st.integers(2, 5), scoped_to=st.none() | edges)
    def go_back_and_forth(self, world: str, to: Variant, legs: int, scoped_to: str | None) -> None:
        """callback.match, scope.exit, scope.enter: a second visit is like the first."""
        step = self.towards(world, to)
        for _ in range(legs):
            if scoped_to:
                self.scoped_entity(step, scoped_to)
            self.make_transition(step)
            step = replace(step, old=step.new, new=step.old)
        self.flush()

    # Tokens and names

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
        spare = names.numbered_token(600 + len(self.case.outcomes) % 400)
        self.send("define", state=spare if is_free else name, variants=variants)

    @rule(world=worlds, near=variants, force=st.booleans())
    def request_unknown_variants(self, world: str, near: Variant, force: bool) -> None:
        """error.invalid-variant, error.not-registered-first: a pending request stays as it was."""
        for wrong in (*names.near_misses(near.name), *names.VARIANTS, "", "__proto__", near.token):
            if wrong not in self.model.tokens[near.token]:
                self.ask_for(self.towards(world, Variant(near.token, wrong)), force)
        self.flush()

    @precondition(lambda self: self.is_short())
    @rule(target=tokens, world=worlds, similar=similar_names)
    def similar_names_stay_apart(self, world: str, similar: tuple[str, ...]) -> MultipleResults[Token]:
        """define.any-text, callback.no-alias, callback.labels"""
        defined = self.watch(self.define_token(name, similar) for name in similar[:3] if name)
        self.visit_every_variant(world, defined[:2])
        self.flush()
        return multiple(*defined[:1])

    @precondition(lambda self: self.is_short())
    @rule(world=worlds, joined_by=st.lists(separators, min_size=1, max_size=4, unique=True))
    def joined_names_stay_apart(self, world: str, joined_by: list[str]) -> None:
        """callback.no-alias, callback.labels: "a" with "b:c" is not "a:b" with "c"."""
        for separator in joined_by:
            self._visit_joined_names(world, separator)
        self.flush()

    def _visit_joined_names(self, world: str, separator: str) -> None:
        token = names.numbered_token(200 + len(self.model.tokens))
        first = self.define_token(token, [f"boss{separator}play", f"play{separator}boss", "play"])
        others = [
            self.define_token(separator.join(parts), ["menu", "play"])
            for parts in ((token, "boss"), ("boss", token))
        ]
        self.visit_every_variant(world, list(filter(None, (first, *others))))

    # Callbacks

    @rule(target=handles, world=worlds, on=variants, edge=edges, callback=callbacks)
    def add_callback(self, world: str, on: Variant, edge: str, callback: Callback) -> str:
        """callback.match, callback.order"""
        step = self.towards(world, on)
        handle = self.subscribe(
            step if edge == "enter" else replace(step, old=step.new, new=step.old), edge, callback
        )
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
            for token in dict.fromkeys([*self.watched[-2:], to.token]):
                self.queue("marker", world=known.world, entity=entity, state=token)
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

    # Worlds, the plugin and systems

    @precondition(lambda self: self.declares("state.worlds") and len(self.model.worlds) < _MOST_WORLDS)
    @rule(target=worlds, kind=st.sampled_from([*_INSTALLED, "without the plugin", "without the plugin"]))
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
        successor = self.make_world(_INSTALLED[1]) if is_last else None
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

    # Sizes

    @precondition(lambda self: self.is_short())
    @rule(world=worlds, to=variants, edge=edges, count=sizes(300))
    def many_callbacks(self, world: str, to: Variant, edge: str, count: int) -> None:
        """callback.match, callback.unsubscribe"""
        step = self.towards(world, to)
        handles = [self.subscribe(step, edge) for _ in range(self.room_for("callbacks", count))]
        self.make_transition(step)
        for handle in handles[:-1]:
            self.queue("release", handle=handle)
        self.make_transition(replace(step, old=step.new, new=step.old))
        self.make_transition(step)
        self.flush()

    @precondition(lambda self: self.is_short())
    @rule(world=worlds, to=variants, edge=edges, count=sizes(600))
    def many_entities(self, world: str, to: Variant, edge: str, count: int) -> None:
        """scope.exit, scope.enter"""
        step = self.towards(world, to)
        entities = [self.scoped_entity(step, edge) for _ in range(self.room_for("scopes", count))]
        self.make_transition(step)
        self.look_for(entities)
        self.flush()

    @precondition(lambda self: self.is_short())
    @rule(world=worlds, count=sizes(66), in_a_chain=st.booleans())
    def many_tokens(self, world: str, count: int, in_a_chain: bool) -> None:
        """pipeline.token-order. In a chain, where each requests the next, pipeline.cross-token."""
        first = len(self.model.tokens)
        numbers = range(first, first + self.room_for("tokens", count))
        tokens = list(filter(None, (self.define_token(names.numbered_token(n), rooms(2)) for n in numbers)))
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
        legs = (there, replace(there, old=there.new, new=there.old)) if chained else ()
        handles = [self.subscribe(leg, "enter", onward) for leg in legs]
        self.ask_for(there)
        for _ in range(self.room_for("frames", count + 100) - 100):
            self.queue("frame", world=world)
        for handle in handles:
            self.queue("release", handle=handle)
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
