"""Cases from a seed."""

from collections.abc import Iterator

from tickspec.fuzz.choices import SeededChoices
from tickspec.fuzz.moves import GeneratorConfig
from tickspec.fuzz.themes import Theme, nth_theme
from tickspec.judge import Case
from tickspec.model.base import AllowedBehaviour, Model
from tickspec.model.case_builder import CaseBuilder
from tickspec.systems import ALL_SITUATIONS, SYSTEMS, SystemDescription


def seeded_case(
    system: SystemDescription, config: GeneratorConfig, seed: int, number: int, *, few: bool = False
) -> CaseBuilder[Model]:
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
    moves = system.open_case(config, choose, theme)
    bag = choose.mix(moves.MOVES)
    length = 6 if theme.name else choose.pick((6, 12, 12, 20, 20, 40))
    swelling = 0 if theme.is_early else choose.below(length)
    for step in range(length):
        if theme.name and step == swelling:
            moves.swell()
        moves.make(choose.pick(bag))
    moves.finish()
    return moves.builder


def sample_cases(system: str, seed: int, count: int) -> Iterator[Case]:
    """Cases for a backend with every capability. By turns, they expect every SHOULD or only the MUSTs."""
    config = GeneratorConfig(AllowedBehaviour(situations=ALL_SITUATIONS))
    for number in range(count):
        builder = seeded_case(SYSTEMS[system], config, seed, number)
        yield Case(
            builder.commands,
            [each.must() if number % 2 else each.expectation() for each in builder.predictions],
        )
