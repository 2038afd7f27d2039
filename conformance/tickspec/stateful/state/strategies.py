"""The arguments of `WorldStateMachine`'s rules. Each prints as the call that makes it."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from hypothesis import strategies as st
from hypothesis.stateful import Bundle

from tickspec.model import names
from tickspec.stateful.strategies import notable

EDGES = ("exit", "enter")
INSTALLED = ["with the plugin", "counted, then installed", "of an app", "the game's own, in an app"]
"""The kinds of world that have the plugin."""


class Variant(NamedTuple):
    token: str
    name: str

    def __repr__(self) -> str:
        return f"Variant({self.token!r}, {self.name!r})"


@dataclass(frozen=True)
class Token:
    name: str
    variants: tuple[str, ...]

    @property
    def notable_variants(self) -> tuple[str, ...]:
        return notable(self.variants)


@cache
def variants_of(token: Token) -> st.SearchStrategy[Variant]:
    """The default comes last, so that the simplest choice leads somewhere."""
    default, *others = token.notable_variants
    return st.sampled_from([Variant(token.name, name) for name in (*others, default)])


tokens: Bundle[Token] = Bundle("tokens")
worlds: Bundle[str] = Bundle("worlds")
entities: Bundle[str] = Bundle("entities")
handles: Bundle[str] = Bundle("handles")
variants = tokens.flatmap(variants_of)

edges = st.sampled_from(EDGES)
token_names = st.sampled_from(names.TOKENS)
variant_lists = st.sampled_from(
    [
        ("menu", "play"),
        ("menu", "play", "pause"),
        ("play", "pause", "menu"),
        ("pause", "menu"),
        ("play", "menu", "over", "pause"),
        ("over", "play", "shop"),
        ("menu",),
    ]
)
