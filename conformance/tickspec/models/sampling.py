"""Cases from a seed."""

from collections.abc import Iterator

from tickspec.judge import Case
from tickspec.models.choices import SeededChoices
from tickspec.models.draft import Draft
from tickspec.models.model import Bounds, Model
from tickspec.models.moves import Terrain
from tickspec.models.systems import ALL_SITUATIONS, SYSTEMS, System
from tickspec.models.themes import Theme, nth_theme


def seeded_case(
    system: System, terrain: Terrain, seed: int, number: int, *, few: bool = False
) -> Draft[Model]:
    """Each case has a source of its own, so it does not depend on how the ones before it went.

    Where a run has `few` cases, more of them have a theme.
    """
    choose = SeededChoices(f"{system.name} {seed} {number}")
    drill_every, crowd_every = (2, 4) if few else (10, 20)
    theme = Theme()
    if number % crowd_every == crowd_every - 2:
        theme = nth_theme(system.moves.CROWDS, number // crowd_every)
    elif number % drill_every == drill_every - 1:
        theme = nth_theme(system.moves.DRILLS, number // drill_every)
    moves = system.open_case(terrain, choose, theme)
    bag = choose.mix(moves.MOVES)
    length = 6 if theme.name else choose.pick((6, 12, 12, 20, 20, 40))
    swelling = 0 if theme.is_early else choose.below(length)
    for step in range(length):
        if theme.name and step == swelling:
            moves.swell()
        moves.make(choose.pick(bag))
    moves.finish()
    return moves.draft


def sample_cases(system: str, seed: int, count: int) -> Iterator[Case]:
    """Cases for a backend with every capability. By turns, they expect every SHOULD or only the MUSTs."""
    terrain = Terrain(Bounds(situations=ALL_SITUATIONS))
    for number in range(count):
        draft = seeded_case(SYSTEMS[system], terrain, seed, number)
        yield Case(
            draft.commands, [each.must() if number % 2 else each.expectation() for each in draft.predictions]
        )
