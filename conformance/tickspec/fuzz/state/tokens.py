"""The tokens of a generated case."""

from dataclasses import dataclass

from tickspec.fuzz.choices import Choices
from tickspec.model import names


@dataclass(frozen=True)
class TokenPlan:
    token: str
    variants: list[str]


def draw_tokens(choose: Choices, most_variants: int) -> list[TokenPlan]:
    """In the order of their definition."""
    plans = _odd(choose) if choose.percent(15) else _plain(choose)
    return [TokenPlan(plan.token, plan.variants[:most_variants]) for plan in plans]


def _plain(choose: Choices) -> list[TokenPlan]:
    tokens = choose.some(names.TOKENS, choose.pick((1, 2, 2, 2, 3, 3, 4)))
    # A small pool makes tokens share variants, at the same index and at different ones.
    pool = names.VARIANTS[: choose.pick((3, 4, 6))]
    return [TokenPlan(token, choose.some(pool, choose.pick((2, 2, 2, 3, 3, 3, 4, 1, 6)))) for token in tokens]


def _odd(choose: Choices) -> list[TokenPlan]:
    def family(plain: tuple[str, ...]) -> tuple[str, ...]:
        return choose.pick(names.FAMILIES) if choose.percent(65) else plain

    tokens = choose.some(filter(None, family(names.TOKENS)), choose.between(1, 4))
    pool = family(names.VARIANTS)
    return [TokenPlan(token, choose.some(pool, choose.between(2, 5))) for token in tokens]
