"""The rules of `WorldStateMachine` that try hard names."""

from hypothesis import strategies as st
from hypothesis.stateful import MultipleResults, multiple, precondition, rule

from tickspec.model import names
from tickspec.stateful.state.steps import WorldStateSteps
from tickspec.stateful.state.strategies import Token, tokens, worlds
from tickspec.stateful.strategies import separators, similar_names


class NameRules(WorldStateSteps):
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
