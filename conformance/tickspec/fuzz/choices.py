"""The random choices of a seeded case."""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


class Choices(ABC):
    """Zero is always the plainest choice."""

    @abstractmethod
    def below(self, limit: int) -> int: ...

    def between(self, low: int, high: int) -> int:
        return low + self.below(high - low + 1)

    def percent(self, chance: int) -> bool:
        return self.below(100) >= 100 - chance

    def pick(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def some(self, options: Iterable[T], count: int) -> list[T]:
        """Up to `count` different options, in any order."""
        left = list(options)
        return [left.pop(self.below(len(left))) for _ in range(min(count, len(left)))]

    def weighted_pool(self, weights: dict[T, int]) -> list[T]:
        """A list to pick from, in which each option is missing, usual or favoured.

        Leaving things out lets a case go deep into the rest.
        """
        pool = [option for option, weight in weights.items() for _ in range(weight * self.pick((1, 0, 1, 3)))]
        return pool or list(weights)

    def places(self, size: int, count: int) -> list[int]:
        """Different indices in a long list: its ends, and ones that a narrow integer or mask confuses."""
        high = size - 1 - self.pick((0, 0, self.below(min(size, 6)), self.below(size)))
        aliases = [high % width for width in (256, 128, 64, 32, 16, 8) if width <= high]
        edges = [edge for edge in (0, 255, 256, 127, 128, 63, 64, 31, 32) if edge < size]
        others = [*aliases[:1], *self.some(aliases, 1), *self.some(edges, 2), *self.some(range(size), count)]
        return list(dict.fromkeys([high, *others]))[:count]


class SeededChoices(Choices):
    def __init__(self, seed: str) -> None:
        # Of `Random`'s methods, only this one is promised to stay the same across Python versions.
        self._random = random.Random(seed).random

    def below(self, limit: int) -> int:
        return int(self._random() * limit)
