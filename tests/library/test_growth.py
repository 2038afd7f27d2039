"""One operation costs no more beside thousands of others.

The measure is the memory that it takes for a moment, which a copy or a search of them all would show.
Unlike time, that does not depend on the machine's load. The benchmark has the times.
"""

import tracemalloc
from statistics import median

import pytest

from tickstate import World
from tickstate.fsm import FSM, State

OTHERS = 3_000
LIMIT_BYTES = 8_000  # A tuple of the others takes 24,000.


class Meter:
    def __init__(self):
        self.peaks = []

    def read(self, *_):
        """Note the most that was held since the last reading, beyond what is held now."""
        held, peak = tracemalloc.get_traced_memory()
        self.peaks.append(peak - held)
        tracemalloc.reset_peak()

    def typical(self):
        """The median, since a table that grows is copied now and then."""
        peaks, self.peaks = self.peaks, []
        return median(peaks)


@pytest.fixture
def meter():
    tracemalloc.start()
    yield Meter()
    tracemalloc.stop()


def test_adding_and_releasing_a_listener(meter):
    machine, handles = FSM("a", {"a": State()}), []
    for _ in range(OTHERS):
        meter.read(handles.append(machine.on_change(print)))
    assert meter.typical() < LIMIT_BYTES
    for release in handles:
        meter.read(release())
    assert meter.typical() < LIMIT_BYTES


def test_queueing_and_serving_a_go(meter):
    def queue(context, info, source):
        for number in range(OTHERS):
            meter.read(machine.go(None, "bc"[number % 2]))
        assert meter.typical() < LIMIT_BYTES

    machine = FSM("a", {"a": State(enter=queue), "b": State(meter.read), "c": State(meter.read)})
    machine.start(None)
    assert len(meter.peaks) == OTHERS
    assert meter.typical() < LIMIT_BYTES


@pytest.mark.parametrize(("chained", "anchored"), [("after", "before"), ("before", "after")])
def test_adding_and_removing_a_system(meter, chained, anchored):
    world, names = World(), [str(number) for number in range(OTHERS // 3)]
    world.add_system("anchor", print)
    for name in names:
        meter.read(world.add_system(name, print, **{chained: str(int(name) - 1), anchored: "anchor"}))
    assert meter.typical() < LIMIT_BYTES
    for name in names:
        meter.read(world.remove_system(name))
    assert meter.typical() < LIMIT_BYTES
