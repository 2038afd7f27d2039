"""Random choice rarely reaches a size limit or a hard name, so some cases are built to."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from tickspec.fuzz.choices import Choices

T = TypeVar("T")

_PAST_POWERS_OF_TWO = (5, 9, 17, 33, 65, 129, 257, 513)


class SpecialCase(NamedTuple):
    """Which size limit or edge case a case is built for. An ordinary case has no name."""

    name: str = ""
    repetition: int = 0
    """How many cases of this run have been built for it before."""

    @property
    def is_full_size(self) -> bool:
        """A default run reaches each size limit only twice or so, and those cases leave nothing to chance."""
        return self.repetition < 2

    def size(self, choose: Choices, limit: int) -> int:
        """Mostly the limit itself, which overflows every smaller buffer too."""
        if self.is_full_size or choose.percent(60):
            return limit
        return min(limit, choose.pick(_PAST_POWERS_OF_TWO))

    def rotate(self, options: Sequence[T]) -> T:
        """The next option at each repetition."""
        return options[self.repetition % len(options)]


def nth_special_case(order: Sequence[str], number: int) -> SpecialCase:
    """A name may stand in the order more than once."""
    rounds, place = divmod(number, len(order))
    name = order[place]
    return SpecialCase(name, rounds * order.count(name) + order[:place].count(name))
