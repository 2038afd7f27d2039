"""The systematic cases of one system, numbered."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby, islice
from typing import Generic, NamedTuple

from tickspec.model.base import AllowedBehaviour, Model
from tickspec.model.case_builder import CaseBuilder, GeneratorConfig
from tickspec.systematic.case import Alphabet, C, EnumeratedCase, Event, FixedCase, LeftOutError, Topic
from tickspec.systematic.sequences import RUNS_A_CASE, sequence_case

COMBINATIONS_A_CASE = 10
"""They share one set-up, and each is a further probe of those before it."""
_COMBINATIONS = ("each of {:,} events", "every ordered pair of {:,}", "every ordered triple of {:,}")


@dataclass(frozen=True)
class Depth:
    """How much is enumerated. Each number counts from the start of its list."""

    combined: tuple[int, ...]
    """How many events are run singly, in pairs and in triples."""
    repeated: int = 0
    """How many events are repeated on one object."""
    repeats: int = 0
    runs: Mapping[str, int] = field(default_factory=dict)
    """For each topic, the length of the runs that are all made."""
    fixed: Mapping[str, int] = field(default_factory=dict)
    """How many fixed cases of a kind are run, where that is not all."""


class Group(NamedTuple):
    kind: str
    description: str
    size: int
    """In cases."""
    promised: int
    """How many combinations its cases are to hold. A fixed case, or a repetition, counts as one."""
    a_case: int
    """How many of those one case is to hold."""
    build: Callable[[int, GeneratorConfig], EnumeratedCase[Model]]


class Enumeration(Generic[C]):
    """The numbering depends on what a backend declares, and not on the rules that it has failed."""

    def __init__(
        self, model: type[Model], alphabet: Alphabet[C], allowed: AllowedBehaviour, depth: Depth
    ) -> None:
        self._model, self._alphabet = model, alphabet
        singly, *together = depth.combined
        config = GeneratorConfig(replace(allowed, failed=frozenset()))
        possible = (event for event in alphabet.events if _is_possible(alphabet.open_case, config, event))
        self.events = list(islice(possible, max([depth.repeated, *together])))
        """Those that are combined or repeated: the first that the backend can be sent."""
        plain = GeneratorConfig(replace(config.allowed, situations=frozenset()))
        self._in_situations = {
            event for event in self.events if not _is_possible(alphabet.open_case, plain, event)
        }
        repeated = len(self.events[: depth.repeated])
        often = f"{repeated:,} events {depth.repeats} times over"
        groups = [
            self._combinations(alphabet.events[:singly], 1),
            *(self._combinations(self.events[:most], length) for length, most in enumerate(together, 2)),
            *_runs(alphabet.topics, depth.runs, plain),
            *(_fixed(kind, cases[: depth.fixed.get(kind)]) for kind, cases in alphabet.fixed.items()),
            Group("repetitions", often, repeated, repeated, 1, partial(self._repeat, depth.repeats)),
        ]
        self.groups = [group for group in groups if group.size]
        self.first_repetition = len(self) - repeated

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
        """A case without commands, where the model refuses even its set-up."""
        group, index = self.locate(number)
        try:
            case = group.build(index, config)
        except LeftOutError:
            builder = CaseBuilder(self._model, config.allowed)
            builder.left_out = min(group.a_case, group.promised - index * group.a_case)
            return builder
        case.long_probe(is_last=True)
        return case.builder

    def describe(self, left_out: Mapping[int, int]) -> str:
        """What was covered, given `CaseBuilder.left_out` by the number of each case."""
        missing: Counter[str] = Counter()
        for number, count in left_out.items():
            missing[self.locate(number)[0].kind] += count
        return ", ".join(
            f"{group.description} ({missing[group.kind]:,} of {group.promised:,} left out)"
            if missing[group.kind]
            else group.description
            for group in self.groups
        )

    def _combinations(self, events: Sequence[Event[C]], length: int) -> Group:
        count = len(events) ** length
        description = _COMBINATIONS[length - 1].format(len(events))
        cases = -(-count // COMBINATIONS_A_CASE)
        build = partial(self._combine, events, length)
        return Group(f"depth {length}", description, cases, count, COMBINATIONS_A_CASE, build)

    def _combine(self, events: Sequence[Event[C]], length: int, index: int, config: GeneratorConfig) -> C:
        """A situation lasts to the end of a case, so the combinations that need one come last."""
        size, first = len(events), index * COMBINATIONS_A_CASE
        outside_situations = replace(config.allowed, situations=frozenset())
        case = self._alphabet.open_case(replace(config, allowed=outside_situations))
        numbers, refused = range(first, min(first + COMBINATIONS_A_CASE, size**length)), []
        for number in numbers:
            combination = [events[number // size**power % size] for power in reversed(range(length))]
            if self._in_situations.isdisjoint(combination) and _happen(case, combination):
                case.probe()
            else:
                refused.append(combination)
        if 0 < len(refused) < len(numbers):
            case.long_probe(is_last=False)
        case.model.allowed = config.allowed
        for combination in refused:
            case.start_afresh()
            # The invariants hold a backend to what it answered before.
            case.read_everything()
            if _happen(case, combination):
                case.probe()
            else:
                case.builder.left_out += 1
        return case

    def _repeat(self, repeats: int, index: int, config: GeneratorConfig) -> C:
        """As often as the size limits allow."""
        case, event = self._alphabet.open_case(config), [self.events[index]]
        if not _happen(case, event):
            raise LeftOutError
        for _ in range(repeats - 1):
            if not _happen(case, event):
                break
        return case


def _is_possible(open_case: Callable[[GeneratorConfig], C], config: GeneratorConfig, event: Event[C]) -> bool:
    with suppress(LeftOutError):
        return _happen(open_case(config), [event])
    return False


def _happen(case: C, events: Sequence[Event[C]]) -> bool:
    """Whether all have happened, in this order."""
    try:
        for event in events:
            event.happen(case)
        case.run_scheduled()
    except LeftOutError:
        case.drop_scheduled()
        return False
    finally:
        case.clear_unused_scripts()
    return True


def _fixed(kind: str, cases: Sequence[FixedCase]) -> Group:
    count = len(cases)
    description = f"{count} {'case' if count == 1 else 'cases'} for {kind}"
    return Group(kind, description, count, count, 1, lambda at, config: cases[at](config))


def _runs(
    topics: Mapping[str, Topic[C]], lengths: Mapping[str, int], config: GeneratorConfig
) -> Iterator[Group]:
    """Of the events that the backend can be sent."""
    set_ups = 0
    for length, names in groupby((name for name in topics if name in lengths), lengths.__getitem__):
        opening = f"every run of {length} events on "
        for name in names:
            if events := _possible_events(topics[name], config):
                count = len(events) ** length
                cases = -(-count // RUNS_A_CASE)
                build = partial(sequence_case, replace(topics[name], events=events), length, set_ups)
                yield Group(
                    f"runs on {name}", f"{opening}{name} ({len(events)})", cases, count, RUNS_A_CASE, build
                )
                opening, set_ups = "on ", set_ups + cases


def _possible_events(topic: Topic[C], config: GeneratorConfig) -> list[Event[C]]:
    return [event for event in topic.events if _is_possible(lambda it: topic.open_case(it, 0), config, event)]
