"""The tokens of a generated case."""

from dataclasses import dataclass

from tickspec.fuzz.choices import Choices
from tickspec.fuzz.special_cases import SpecialCase
from tickspec.model import names
from tickspec.model.state.commands import MOST_VARIANTS, StateModel


@dataclass(frozen=True)
class TokenPlan:
    token: str
    variants: list[str]
    favourites: list[str]
    """The few variants that actions use, so that they meet the same ones again.

    Empty for a token that only adds to the count.
    """


def draw_tokens(choose: Choices, special: SpecialCase, separators: tuple[str, ...]) -> list[TokenPlan]:
    """In the order of their definition."""
    match special.name:
        case "":
            return _odd(choose) if choose.percent(15) else _plain(choose)
        case "tokens":
            return _many_tokens(choose, special)
        case "variants":
            plans = _plain(choose)
            plans[0] = _many_variants(choose, special, plans[0].token)
            return [*choose.some(plans, len(plans)), _plan(names.numbered_token(0), list(names.VARIANTS))]
        case "grid":
            tokens, variants = special.rotate(((12, 12), (4, 37), (37, 4)))
            rooms = [names.numbered_room(number) for number in range(variants)]
            return [_plan(names.numbered_token(number), rooms) for number in range(tokens)]
        case "similar_names":
            family = special.rotate(names.FAMILIES)
            return [
                _plan(token, choose.some(family, len(family)))
                for token in choose.some(family, len(family))
                if token
            ]
        case "joined_names":
            joints = (*separators, *names.SEPARATORS)[
                special.repetition % names.JOINT_BATCHES :: names.JOINT_BATCHES
            ]
            plans = [
                plan
                for token, joint in zip(names.TOKENS, joints, strict=False)
                for plan in _colliding(token, joint)
            ]
            return choose.some(plans, len(plans))
    return _plain(choose)


def _plan(token: str, variants: list[str]) -> TokenPlan:
    return TokenPlan(token, variants, variants)


def _plain(choose: Choices) -> list[TokenPlan]:
    tokens = choose.some(names.TOKENS, choose.pick((1, 2, 2, 2, 3, 3, 4)))
    # A small pool makes tokens share variants, at the same index and at different ones.
    pool = names.VARIANTS[: choose.pick((3, 4, 6))]
    return [_plan(token, choose.some(pool, choose.pick((2, 2, 2, 3, 3, 3, 4, 1, 6)))) for token in tokens]


def _odd(choose: Choices) -> list[TokenPlan]:
    def family(plain: tuple[str, ...]) -> tuple[str, ...]:
        return choose.pick(names.FAMILIES) if choose.percent(65) else plain

    tokens = choose.some(filter(None, family(names.TOKENS)), choose.between(1, 4))
    pool = family(names.VARIANTS)
    return [_plan(token, choose.some(pool, choose.between(2, 5))) for token in tokens]


def _colliding(token: str, joint: str) -> list[TokenPlan]:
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
    return [_plan(name, listed) for name, listed in variants.items()]


def _many_variants(choose: Choices, special: SpecialCase, token: str) -> TokenPlan:
    variants = [names.numbered_room(number) for number in range(special.size(choose, MOST_VARIANTS))]
    return TokenPlan(token, variants, [variants[place] for place in choose.places(len(variants), 4)])


def _many_tokens(choose: Choices, special: SpecialCase) -> list[TokenPlan]:
    size = special.size(choose, StateModel.LIMITS["tokens"])
    active, variants = choose.places(size, 3), list(names.VARIANTS[:3])
    numbers = range(size) if choose.percent(50) else range(size, 0, -1)
    return [
        TokenPlan(names.numbered_token(number), variants, variants if place in active else [])
        for place, number in enumerate(numbers)
    ]
