"""What a case is about, beyond its usual moves. Luck is too thin here, so themes take turns."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from tickspec.fuzz.choices import Choices

T = TypeVar("T")

_PAST_POWERS_OF_TWO = (5, 9, 17, 33, 65, 129, 257, 513)


class Theme(NamedTuple):
    """A *crowd* has as many of one thing as the rules allow. A *drill* goes through hard cases in turn."""

    name: str = ""
    turn: int = 0
    """How many cases of this run have had the theme before."""

    @property
    def is_early(self) -> bool:
        """A default run plays each crowd only twice or so, and those turns leave nothing to chance."""
        return self.turn < 2

    def size(self, choose: Choices, limit: int) -> int:
        """Mostly the limit itself, which overflows every smaller buffer too."""
        return limit if self.is_early or choose.percent(60) else min(limit, choose.pick(_PAST_POWERS_OF_TWO))

    def in_turn(self, options: Sequence[T]) -> T:
        return options[self.turn % len(options)]


def nth_theme(rota: Sequence[str], number: int) -> Theme:
    """A theme may stand in the rota more than once."""
    rounds, place = divmod(number, len(rota))
    name = rota[place]
    return Theme(name, rounds * rota.count(name) + rota[:place].count(name))
