"""The systematic cases of one system, numbered."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic, NamedTuple

from tickspec.model.base import AllowedBehaviour, Model
from tickspec.model.case_builder import CaseBuilder, GeneratorConfig
from tickspec.systematic.case import Alphabet, C, EnumeratedCase, Event, FixedCase, LeftOutError

_COMBINATIONS = ("each of {:,} events alone", "every ordered pair of {:,}", "every ordered triple of {:,}")


@dataclass(frozen=True)
class Depth:
    """How much is enumerated. Each number of events counts from the start of the alphabet."""

    combined: tuple[int, ...]
    """How many events are run alone, in pairs and in triples."""
    repeated: int = 0
    """How many events are repeated on one object."""
    repeats: int = 0
    without: tuple[str, ...] = ()
    """The kinds of fixed case that are not run."""


class Group(NamedTuple):
    kind: str
    description: str
    size: int
    build: Callable[[int, GeneratorConfig], EnumeratedCase[Model]]


class Enumeration(Generic[C]):
    """The numbering depends on what a backend declares, and not on the rules that it has failed."""

    def __init__(self, model: type[Model], alphabet: Alphabet[C], allowed: AllowedBehaviour, depth: Depth):
        self._model, self._alphabet = model, alphabet
        self.events = self._possible_events(allowed, max(depth.repeated, *depth.combined))
        combinations = [
            Group(f"depth {length}", text.format(size), size**length, partial(self._combined, size, length))
            for length, (text, most) in enumerate(zip(_COMBINATIONS, depth.combined, strict=False), 1)
            for size in [min(most, len(self.events))]
        ]
        repeated = min(depth.repeated, len(self.events))
        wear = f"{repeated:,} events {depth.repeats} times over"
        groups = [
            *combinations,
            *(_fixed(kind, cases) for kind, cases in alphabet.fixed.items() if kind not in depth.without),
            Group("wear", wear, repeated, partial(self._repeated, depth.repeats)),
        ]
        self.groups = [group for group in groups if group.size]

    def __len__(self) -> int:
        return sum(group.size for group in self.groups)

    def locate(self, number: int) -> tuple[Group, int]:
        """The case's group, and its number there."""
        for group in self.groups:
            if number < group.size:
                return group, number
            number -= group.size
        raise IndexError(number)

    def build(self, number: int, config: GeneratorConfig) -> CaseBuilder[Model]:
        """A case without commands, where the model refuses its events."""
        group, index = self.locate(number)
        try:
            case = group.build(index, config)
            case.run_scheduled()
        except LeftOutError:
            return CaseBuilder(self._model, config.allowed)
        case.probe(full=group.kind == "depth 1")
        return case.builder

    def describe(self, left_out: Collection[int]) -> str:
        """What was covered, given the numbers of the cases that had no commands."""
        kinds = [self.locate(number)[0].kind for number in left_out]
        return ", ".join(
            group.description + (f" ({count:,} of {group.size:,} left out)" if count else "")
            for group in self.groups
            for count in [kinds.count(group.kind)]
        )

    def _possible_events(self, allowed: AllowedBehaviour, most: int) -> list[Event[C]]:
        config, possible = GeneratorConfig(replace(allowed, failed=frozenset())), list[Event[C]]()
        for event in self._alphabet.events:
            if len(possible) == most:
                break
            with suppress(LeftOutError):
                case = self._alphabet.open_case(config)
                event.happen(case)
                case.run_scheduled()
                possible.append(event)
        return possible

    def _combined(self, size: int, length: int, index: int, config: GeneratorConfig) -> C:
        case = self._alphabet.open_case(config)
        for power in reversed(range(length)):
            self.events[index // size**power % size].happen(case)
        return case

    def _repeated(self, repeats: int, index: int, config: GeneratorConfig) -> C:
        """As often as the size limits allow."""
        case = self._alphabet.open_case(config)
        for done in range(repeats):
            try:
                self.events[index].happen(case)
                case.run_scheduled()
            except LeftOutError:
                if not done:
                    raise
                case.drop_scheduled()
                break
        return case


def _fixed(kind: str, cases: Sequence[FixedCase]) -> Group:
    return Group(kind, f"{len(cases)} cases for {kind}", len(cases), lambda at, config: cases[at](config))
