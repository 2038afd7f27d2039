"""The rules of `WorldStateMachine` that try hard names."""

from itertools import pairwise

from hypothesis.stateful import MultipleResults, multiple, precondition, rule

from tickspec.model import names
from tickspec.stateful.state.callbacks import Callback, Requests
from tickspec.stateful.state.steps import WorldStateSteps
from tickspec.stateful.state.strategies import Token, Variant, tokens, worlds
from tickspec.stateful.strategies import separators, similar_names


def _has_room(self: WorldStateSteps) -> bool:
    """These rules leave most of a case's tokens and callbacks to the others."""
    return len(self.model.tokens) < 20 and len(self.model.handles) < 100


class NameRules(WorldStateSteps):
    @precondition(_has_room)
    @rule(target=tokens, world=worlds, similar=similar_names)
    def similar_variants_stay_apart(self, world: str, similar: tuple[str, ...]) -> MultipleResults[Token]:
        """define.any-text, callback.no-alias, callback.labels: a callback also asks for each."""
        defined = self.watch([self.define_token(self.unused_token(), similar)])
        self.visit_every_variant(world, defined)
        for token in defined:
            for variant in similar:
                step = self.towards(world, Variant(token.name, variant))
                self.subscribe(step, "enter", Callback((Requests("the old variant"),), once=True))
                self.make_transition(step)
                self.queue("frame", world=world)
        self.flush()
        return multiple(*defined)

    @precondition(_has_room)
    @rule(world=worlds, similar=similar_names)
    def similar_tokens_stay_apart(self, world: str, similar: tuple[str, ...]) -> None:
        """define.any-text, callback.no-alias, callback.labels, scope.others-survive"""
        defined = [self.define_token(name, names.VARIANTS[:2]) for name in similar if name]
        self.visit_every_variant(world, list(filter(None, defined)))
        self.flush()

    @precondition(_has_room)
    @rule(world=worlds, similar=similar_names)
    def similar_names_are_no_variants(self, world: str, similar: tuple[str, ...]) -> None:
        """error.invalid-variant, define.needs-variants: nor does a similar name hide a repeat."""
        for first, second in pairwise(similar):
            self.define_token(self.unused_token(), [first, second, first])
        if token := self.define_token(self.unused_token(), similar[:2]):
            for name in similar[2:]:
                self.ask_for(self.towards(world, Variant(token.name, name)))
        self.flush()

    @precondition(_has_room)
    @rule(world=worlds, joined_by=separators)
    def joined_names_stay_apart(self, world: str, joined_by: list[str]) -> None:
        """callback.no-alias, callback.labels: "a" with "b:c" is not "a:b" with "c"."""
        for separator in joined_by:
            lists: dict[str, list[str]] = {}
            for name, variant in names.colliding_pairs(self.unused_token(), separator):
                lists.setdefault(name, []).append(variant)
            lists[self.unused_token()] = [f"menu{separator}play", "over"]
            lists[self.unused_token()] = ["menu", f"play{separator}over"]
            defined = [self.define_token(name, variants) for name, variants in lists.items()]
            self.visit_every_variant(world, list(filter(None, defined)))
        self.flush()
