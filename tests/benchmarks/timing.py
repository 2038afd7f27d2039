"""Timing that holds on a busy machine: contestants take turns, and each keeps its least CPU time."""

import gc
import time
from collections.abc import Callable
from typing import NamedTuple


class Work(NamedTuple):
    run: Callable[[], object]
    times: int = 1
    """How many times one `run` does the thing that is measured."""
    prepare: Callable[[], object] = lambda: None


def race(rounds, **contestants):
    """Seconds for one operation, by contestant. The garbage collector stays on, as it is in a game."""
    best = dict.fromkeys(contestants, float("inf"))
    for _ in range(rounds):
        for name, work in contestants.items():
            work.prepare()
            gc.collect()
            started = time.process_time()
            work.run()
            best[name] = min(best[name], (time.process_time() - started) / work.times)
    return best
