"""Measure whole runs of the command line, and print the figures for docs/measurements.md.

python -m tests.benchmarks.kit [WORD...]    only the rows that contain one of the words
"""

import json
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

from tests.running import ROOT, TICKSPEC

MISBEHAVING = ["--timeout", "1", "--", sys.executable, "tests/kit/misbehaving_adapter.py"]


class Job(NamedTuple):
    title: str
    arguments: list[str]
    status: int = 0
    runs: int = 1


class Measure(NamedTuple):
    seconds: float
    megabytes: float
    commands: int


def faulty(name):
    return Job(f"the planted fault `{name}`", ["check", f"tests.faults.backends:{name}"], status=1)


def misbehaving(habit, status=2):
    return Job(f"misbehaving: {habit}", ["check", *MISBEHAVING, habit], status)


JOBS = [
    Job("`--help`", ["--help"], runs=9),
    Job("`rules`", ["rules"], runs=9),
    Job("the reference", ["check"], runs=5),
    Job("the reference, `--in-process`", ["check", "--in-process"], runs=5),
    Job("the reference, `--effort thorough`", ["check", "--effort", "thorough"]),
    Job("the Node starter", ["check", "--", "node", "conformance/tickspec/starters/node/adapter.js"], runs=3),
    Job("a Python backend without `reset`", ["check", "tests.kit.backends:without_reset"]),
    *map(faulty, ["ForceIgnored", "DirtyBitWrapsAt32", "SweepBufferOf512"]),
    *map(
        misbehaving,
        ["no flush", "flood of lines", "flood of one line", "flood of errors", "line: many lists"],
    ),
    misbehaving("hang on codes", status=1),
    misbehaving("hang on machines", status=1),
]


def megabytes_of(process):
    """The kit together with its backend."""
    with suppress(psutil.Error):
        return sum(each.memory_info().rss for each in (process, *process.children(recursive=True))) / 1e6
    return 0


def measure(job, report):
    command, *rest = job.arguments
    reporting = ["--json", report] if command == "check" else []
    began, peak = time.perf_counter(), 0
    process = psutil.Popen([*TICKSPEC, command, *reporting, *rest], cwd=ROOT, stdout=subprocess.DEVNULL)
    # Sampling takes CPU time from the run, so it is done seldom.
    for tick in count(1):
        if process.poll() is not None:
            break
        peak = max(peak, megabytes_of(process)) if tick % 10 == 0 else peak
        time.sleep(0.01)
    seconds = time.perf_counter() - began
    if process.returncode != job.status:
        sys.exit(f"{job.title} exited with {process.returncode}, not {job.status}.")
    return Measure(seconds, peak, json.loads(report.read_bytes())["totals"]["commands"] if reporting else 0)


def main(words):
    print("| run | seconds | peak MB | commands judged |\n|---|---|---|---|")
    for job in JOBS:
        if words and not any(word in job.title for word in words):
            continue
        with TemporaryDirectory() as folder:
            measures = [measure(job, Path(folder, "report.json")) for _ in range(job.runs)]
        seconds, megabytes, commands = zip(*measures, strict=True)
        spread = f" ({min(seconds):.3g} to {max(seconds):.3g})" if job.runs > 1 else ""
        cells = f"{statistics.median(seconds):.3g}{spread} | {max(megabytes):.0f} | {commands[0]:,}"
        print(f"| {job.title} | {cells} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
