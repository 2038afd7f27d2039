"""What a case is about, beyond its usual moves. Luck is too thin here, so themes take turns."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Theme(NamedTuple):
    """A *crowd* has as many of one thing as the rules allow. A *drill* sets hard names side by side."""

    name: str = ""
    turn: int = 0
    """How many cases of this run have had the theme before."""

    def in_turn(self, options: Sequence[T]) -> T:
        return options[self.turn % len(options)]


def nth_theme(rota: Sequence[str], number: int) -> Theme:
    """A theme may stand in the rota more than once."""
    rounds, place = divmod(number, len(rota))
    name = rota[place]
    return Theme(name, rounds * rota.count(name) + rota[:place].count(name))
