"""Measure tickstate beside its rivals, and print the table of docs/tickstate-speed.md.

python -m tests.benchmarks
"""

import platform
import sys
import tracemalloc
from importlib.metadata import version
from typing import NamedTuple

from tests.benchmarks import growth, machines, worlds
from tests.benchmarks.timing import race

ROUNDS = 25


class Row(NamedTuple):
    work: str
    ours: str
    beside: str
    result: str
    target: str = ""
    met: bool = True


def duration(seconds):
    unit, size = next(each for each in [("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)] if seconds >= each[1])
    return f"{seconds / size:.3g} {unit}"


def at_most(work, ours, rival, theirs, limit=None):
    ratio, beside = ours / theirs, f"{rival}: {duration(theirs)}"
    verdict = (f"at most {limit}", ratio <= limit) if limit else ()
    return Row(work, duration(ours), beside, f"{ratio:.2f} times as long", *verdict)


def faster(ours, rival, theirs, least=None):
    verdict = (f"at least {least}", theirs / ours >= least) if least else ()
    return Row("", "", f"{rival}: {duration(theirs)}", f"{theirs / ours:.0f} times faster", *verdict)


def machine_rows(work, exercise, least):
    times = {"tickstate": 20_000, "plain": 20_000, "transitions": 1_000, "statemachine": 200}
    entries = {
        name: exercise(build, machines.Guard(), times[name]) for name, build in machines.BUILDERS.items()
    }
    best = race(ROUNDS, **entries)
    yield at_most(work, best["tickstate"], "plain if/elif", best["plain"], 2)
    yield faster(best["tickstate"], "`transitions`", best["transitions"], least)
    yield faster(best["tickstate"], "`python-statemachine`", best["statemachine"])


def size_row():
    guard, crowd = machines.Guard(), [None] * 10_000
    tracemalloc.start()
    for place in range(len(crowd)):
        crowd[place] = machines.tickstate_machine(guard)
        crowd[place].update(guard, machines.DT)
    size = tracemalloc.get_traced_memory()[0] / len(crowd)
    tracemalloc.stop()
    work = "10,000 running machines of one definition"
    return Row(work, f"{size:.0f} bytes each", "", "", "at most 160", size <= 160)


def frame_rows():
    best = race(ROUNDS, ours=worlds.idle_frames(100, 20_000), reads=worlds.dictionary_reads(100, 2_000))
    yield at_most(
        "A frame with no request, 100 tokens", best["ours"], "100 dictionary reads", best["reads"], 5
    )
    best = race(
        ROUNDS, full=worlds.transitions_beside(100_000, 2_000), empty=worlds.transitions_beside(0, 2_000)
    )
    work = "A request and its frame, beside 100,000 entities without a scope"
    yield at_most(work, best["full"], "in an empty world", best["empty"], 1.5)


def despawn_rows():
    few = race(ROUNDS, ours=worlds.despawning(10_000), esper=worlds.esper_deleting(10_000))
    many = race(ROUNDS // 3, ours=worlds.despawning(100_000), esper=worlds.esper_deleting(100_000))
    yield at_most("Despawning 10,000 scoped entities", few["ours"], "esper", few["esper"], 1)
    yield at_most("Despawning 100,000", many["ours"], "10,000", few["ours"], 30)
    yield at_most("", many["ours"], "esper", many["esper"])._replace(ours="")


def growth_rows():
    for work, build in growth.WORK.items():
        best = race(ROUNDS, many=build(10_000), few=build(1_000))
        yield at_most(work.format("10,000"), best["many"], "1,000", best["few"], 20)


def rows():
    yield from machine_rows("FSM tick: an `update` and two guards", machines.ticking, 12)
    yield from machine_rows("FSM transition: `exit` and `enter`", machines.switching, 20)
    yield size_row()
    yield from frame_rows()
    yield from despawn_rows()
    yield from growth_rows()


def main():
    rivals = ", ".join(f"{name} {version(name)}" for name in ("transitions", "python-statemachine", "esper"))
    print(f"{platform.python_implementation()} {platform.python_version()}, {platform.machine()}; {rivals}\n")
    print("| work | tickstate | beside | result | target |\n|---|---|---|---|---|")
    missed = False
    for *cells, met in rows():
        print("|", " | ".join(cells), "|" if met else "(missed) |", flush=True)
        missed |= not met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
