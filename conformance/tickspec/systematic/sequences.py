"""Every run of a few events, overlapping in one long sequence, so that each run costs one more event."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from zlib import crc32

from tickspec.model.case_builder import GeneratorConfig
from tickspec.systematic.case import C, Event, LeftOutError, Topic

RUNS_A_CASE = 70


def sequence_case(topic: Topic[C], length: int, first_set_up: int, index: int, config: GeneratorConfig) -> C:
    """It enters no situation, since that would leave the rest of it to the invariants."""
    outside_situations = replace(config, allowed=replace(config.allowed, situations=frozenset()))
    case = topic.open_case(outside_situations, first_set_up + index)
    numbers = de_bruijn(len(topic.events), length)[index * RUNS_A_CASE :][: RUNS_A_CASE + length - 1]
    happened = _let_happen(case, [topic.events[number] for number in numbers])
    starts = range(len(numbers) - length + 1)
    case.builder.left_out = sum(not happened.issuperset(range(at, at + length)) for at in starts)
    return case


def _let_happen(case: C, events: Sequence[Event[C]]) -> set[int]:
    """The places of those that did. One in a hook has happened only once its call has been made."""
    happened: set[int] = set()
    waiting: list[int] = []
    for at, event in enumerate([*events, Event[C]("the last call", lambda case: case.run_scheduled())]):
        calls = case.scripted_calls
        try:
            event.happen(case)
            is_refused = False
        except LeftOutError:
            is_refused = True
        if case.scripted_calls != calls:
            happened.update(waiting)
            waiting = []
        if is_refused:
            waiting = []
            case.drop_scheduled()
            case.clear_unused_scripts()
        elif case.scheduled:
            waiting.append(at)
        else:
            happened.add(at)
        case.short_probe()
    return happened


@cache
def de_bruijn(size: int, length: int) -> Sequence[int]:
    """Numbers below `size`, in which each run of `length` numbers occurs exactly once.

    The runs come in a scrambled order, so that longer ones are varied too.
    """
    unused = {
        start: sorted(range(size), key=lambda number: crc32(bytes((*start, number)) * 3))
        for start in product(range(size), repeat=length - 1)
    }
    # Hierholzer's algorithm, on the graph whose edges are the runs.
    path, finished = [0] * (length - 1), []
    while len(path) >= length - 1:
        if following := unused[tuple(path[1 - length :])]:
            path.append(following.pop())
        else:
            finished.append(path.pop())
    return [*path, *reversed(finished)]
