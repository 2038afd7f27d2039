"""The tokens of a generated case."""

from dataclasses import dataclass

from tickspec.fuzz.choices import Choices
from tickspec.fuzz.themes import Theme
from tickspec.model import names
from tickspec.model.state.commands import MOST_VARIANTS, StateModel


@dataclass(frozen=True)
class Role:
    token: str
    variants: list[str]
    focus: list[str]
    """The few variants that moves use, so that they meet the same ones again. Empty for an extra."""


def draw_cast(choose: Choices, theme: Theme, separators: tuple[str, ...]) -> list[Role]:
    """In the order of their definition."""
    match theme.name:
        case "":
            return _odd(choose) if choose.percent(15) else _plain(choose)
        case "tokens":
            return _among_extras(choose, theme)
        case "variants":
            cast = _plain(choose)
            cast[0] = _many_variants(choose, theme, cast[0].token)
            return [*choose.some(cast, len(cast)), _role(names.numbered_token(0), list(names.VARIANTS))]
        case "grid":
            tokens, variants = theme.in_turn(((12, 12), (4, 37), (37, 4)))
            rooms = [names.numbered_room(number) for number in range(variants)]
            return [_role(names.numbered_token(number), rooms) for number in range(tokens)]
        case "lookalikes":
            family = theme.in_turn(names.FAMILIES)
            return [
                _role(token, choose.some(family, len(family)))
                for token in choose.some(family, len(family))
                if token
            ]
        case "collisions":
            joints = (*separators, *names.SEPARATORS)[theme.turn % names.JOINT_BATCHES :: names.JOINT_BATCHES]
            cast = [
                role
                for token, joint in zip(names.TOKENS, joints, strict=False)
                for role in _colliding(token, joint)
            ]
            return choose.some(cast, len(cast))
    return _plain(choose)


def _role(token: str, variants: list[str]) -> Role:
    return Role(token, variants, variants)


def _plain(choose: Choices) -> list[Role]:
    tokens = choose.some(names.TOKENS, choose.pick((1, 2, 2, 2, 3, 3, 4)))
    # A small pool makes tokens share variants, at the same index and at different ones.
    pool = names.VARIANTS[: choose.pick((3, 4, 6))]
    return [_role(token, choose.some(pool, choose.pick((2, 2, 2, 3, 3, 3, 4, 1, 6)))) for token in tokens]


def _odd(choose: Choices) -> list[Role]:
    def family(plain: tuple[str, ...]) -> tuple[str, ...]:
        return choose.pick(names.FAMILIES) if choose.percent(65) else plain

    tokens = choose.some(filter(None, family(names.TOKENS)), choose.between(1, 4))
    pool = family(names.VARIANTS)
    return [_role(token, choose.some(pool, choose.between(2, 5))) for token in tokens]


def _colliding(token: str, joint: str) -> list[Role]:
    """Names that give one text when they are joined: either way round, with an edge, or badly escaped."""
    pairs = [
        *((token, "play"), (token, f"boss{joint}play"), (f"{token}{joint}boss", "play")),
        *((token, f"play{joint}boss"), (f"boss{joint}{token}", "play")),
        *((token, f"play{joint}exit"), (token, f"exit{joint}play"), (token, f"play{joint}enter")),
        *((token, f"{joint}play"), (f"{token}{joint}", "play")),
        *((f"{token}\\", f"boss{joint}play"), (f"{token}{joint}boss\\", "play")),
        (token, "boss_play"),
    ]
    variants: dict[str, list[str]] = {}
    for name, variant in dict.fromkeys(pairs):
        variants.setdefault(name, []).append(variant)
    return [_role(name, listed) for name, listed in variants.items()]


def _many_variants(choose: Choices, theme: Theme, token: str) -> Role:
    variants = [names.numbered_room(number) for number in range(theme.size(choose, MOST_VARIANTS))]
    return Role(token, variants, [variants[place] for place in choose.places(len(variants), 4)])


def _among_extras(choose: Choices, theme: Theme) -> list[Role]:
    size = theme.size(choose, StateModel.LIMITS["tokens"])
    leads, variants = choose.places(size, 3), list(names.VARIANTS[:3])
    numbers = range(size) if choose.percent(50) else range(size, 0, -1)
    return [
        Role(names.numbered_token(number), variants, variants if place in leads else [])
        for place, number in enumerate(numbers)
    ]
