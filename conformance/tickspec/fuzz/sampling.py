"""Cases from a seed."""

from tickspec.fuzz.choices import SeededChoices
from tickspec.fuzz.generator import C, Generator
from tickspec.fuzz.special_cases import SpecialCase, nth_special_case
from tickspec.model.base import Model
from tickspec.model.case_builder import CaseBuilder, GeneratorConfig


def seeded_case(
    generator: Generator[C], config: GeneratorConfig, seed: str, number: int, *, few: bool = False
) -> CaseBuilder[Model]:
    """Each case has a source of its own, so it does not depend on how the ones before it went.

    Where a run has `few` cases, more of them are special.
    """
    choose = SeededChoices(f"{seed} {number}")
    edge_every, size_every = (2, 4) if few else (10, 20)
    special = SpecialCase()
    if number % size_every == size_every - 2:
        special = nth_special_case(generator.size_limits, number // size_every)
    elif number % edge_every == edge_every - 1:
        special = nth_special_case(generator.edge_cases, number // edge_every)
    case = generator.open_case(config, choose, special)
    actions = choose.weighted_pool(generator.actions)
    length = 6 if special.name else choose.pick((6, 12, 12, 20, 20, 40))
    special_step = 0 if special.is_full_size else choose.below(length)
    for step in range(length):
        if special.name and step == special_step:
            generator.send_special(case)
        generator.act(case, choose.pick(actions))
    generator.finish(case)
    return case.builder
