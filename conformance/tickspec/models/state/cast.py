"""The tokens of a generated case."""

from dataclasses import dataclass

from tickspec.models import names
from tickspec.models.choices import Choices
from tickspec.models.state.model import MOST_VARIANTS, StateModel


@dataclass(frozen=True)
class Role:
    token: str
    variants: list[str]
    focus: list[str]
    """The few variants that moves use, so that they meet the same ones again. Empty for an extra."""


def draw_cast(choose: Choices, crowd: str | None, separators: tuple[str, ...]) -> list[Role]:
    """In the order of their definition."""
    style = _plain if crowd else choose.pick((_plain, _plain, _plain, _plain, _plain, _odd, _colliding))
    cast = style(choose, separators)
    if crowd == "variants":
        cast[0] = _many_variants(choose, cast[0].token)
        cast = choose.some(cast, len(cast))
    return _among_extras(choose) if crowd == "tokens" else cast


def _role(token: str, variants: list[str]) -> Role:
    return Role(token, variants, variants)


def _plain(choose: Choices, separators: tuple[str, ...]) -> list[Role]:
    tokens = choose.some(names.TOKENS, choose.pick((1, 2, 2, 2, 3, 3, 4)))
    # A small pool makes tokens share variants, at the same index and at different ones.
    pool = names.VARIANTS[: choose.pick((3, 4, 6))]
    return [_role(token, choose.some(pool, choose.pick((2, 2, 2, 3, 3, 3, 4, 1, 6)))) for token in tokens]


def _odd(choose: Choices, separators: tuple[str, ...]) -> list[Role]:
    def family(plain: tuple[str, ...]) -> tuple[str, ...]:
        return choose.pick(names.FAMILIES) if choose.percent(65) else plain

    tokens = choose.some(filter(None, family(names.TOKENS)), choose.between(1, 4))
    pool = family(names.VARIANTS)
    return [_role(token, choose.some(pool, choose.between(2, 5))) for token in tokens]


def _colliding(choose: Choices, separators: tuple[str, ...]) -> list[Role]:
    """Two tokens, each with a variant, that give one text when the names are joined."""
    joint = choose.pick(separators if separators and choose.percent(40) else names.SEPARATORS)
    if choose.percent(75):
        pairs = [(f"Level{joint}boss", "play"), ("Level", f"boss{joint}play")]
    else:
        pairs = [(f"boss{joint}Level", "play"), ("Level", f"play{joint}boss")]
    return [_role(token, choose.some(("menu", variant), 2)) for token, variant in choose.some(pairs, 2)]


def _many_variants(choose: Choices, token: str) -> Role:
    variants = [names.numbered_room(number) for number in range(choose.size(MOST_VARIANTS))]
    return Role(token, variants, [variants[place] for place in choose.places(len(variants), 4)])


def _among_extras(choose: Choices) -> list[Role]:
    size = choose.size(StateModel.LIMITS["tokens"])
    leads, variants = choose.places(size, 3), list(names.VARIANTS[:3])
    numbers = range(size) if choose.percent(50) else range(size, 0, -1)
    return [
        Role(names.numbered_token(number), variants, variants if place in leads else [])
        for place, number in enumerate(numbers)
    ]
