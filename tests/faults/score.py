"""Run the kit on the planted faults and the conforming variants, and print its score."""

import argparse
import random
import statistics
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, get_args

from tests.faults import FAULTS, VARIANTS
from tickspec.backends.in_process import InProcessSession
from tickspec.check.expected import ExpectedFailures, read_expected
from tickspec.check.report import Effort, Method, Options
from tickspec.check.run import run_check

RIGHT_BLAME = 0.9
ONE_FINDING = 0.92
MEDIAN_COMMANDS = 12
PLANTED = FAULTS | VARIANTS


class Run(NamedTuple):
    name: str
    options: Options
    expected: ExpectedFailures | None = None
    exhaustive: bool = False


class Result(NamedTuple):
    run: Run
    verdict: str
    failed: dict[str, str]
    """The level of each rule that failed, in the report's order."""
    findings: list[str]
    """The MUST rules whose failures are not folded under another."""
    commands: int
    """The length of the first reproduction."""
    problem: str
    written: ExpectedFailures | None = None
    """What `--write-expect` makes of this run."""

    @property
    def planted(self):
        return PLANTED[self.run.name]

    @property
    def caught(self):
        return self.verdict == "fails"

    @property
    def first(self):
        return next(iter(self.failed), None)


class Line(NamedTuple):
    met: bool
    text: str
    details: list[str]


def perform(run):
    session = InProcessSession(PLANTED[run.name].changed_backend)
    try:
        report = run_check(session, run.options, expected=run.expected, exhaustive=run.exhaustive)
    finally:
        session.close()
    levels = {rule.id: rule.level for rule in report.rules}
    failed = {failure.rule: levels[failure.rule] for failure in report.failures}
    commands = len(report.failures[0].commands) if report.failures else 0
    findings = [
        each.rule for each in report.failures if levels[each.rule] == "MUST" and not each.explained_by
    ]
    written = written_from(report) if run.exhaustive else None
    return Result(run, report.verdict, failed, findings, commands, report.problem, written)


def perform_with_its_own_list(run):
    return perform(run._replace(expected=perform(run._replace(exhaustive=True)).written))


def written_from(report):
    with TemporaryDirectory() as folder:
        file = Path(folder, "expected.txt")
        file.write_text(ExpectedFailures().rewritten_from(report), encoding="utf-8")
        return read_expected(file)


def fault_lines(results):
    caught = [each for each in results if each.caught]
    misses = [
        f"{each.run.name}: {each.problem or each.planted.description}" for each in results if not each.caught
    ]
    yield Line(not misses, f"faults caught: {len(caught)} of {len(results)}", misses)
    if caught:
        wrong = [
            f"{each.run.name}: blamed {each.first}, breaks {', '.join(each.planted.breaks)}"
            for each in caught
            if each.first not in each.planted.breaks
        ]
        share = 1 - len(wrong) / len(caught)
        yield Line(share >= RIGHT_BLAME, f"first failure names a broken rule: {share:.1%}", wrong)
        several = [
            f"{each.run.name}: {', '.join(each.findings)}" for each in caught if len(each.findings) != 1
        ]
        share = 1 - len(several) / len(caught)
        yield Line(share >= ONE_FINDING, f"exactly one MUST finding: {share:.1%}", several)
        lengths = [each.commands for each in caught]
        median = statistics.median(lengths)
        text = f"median reproduction: {median:g} commands (longest {max(lengths)})"
        yield Line(median <= MEDIAN_COMMANDS, text, [])


def variant_lines(results):
    alarms, unreported = [], []
    for each in results:
        run = f"{each.run.name}, seed {each.run.options.seed}"
        if each.verdict != "conforms":
            musts = [rule for rule, level in each.failed.items() if level == "MUST"]
            alarms.append(f"{run}: {', '.join(musts) or each.problem}")
        unreported += [f"{run}: {rule}" for rule in each.planted.breaks if rule not in each.failed]
        if not each.planted.breaks and each.verdict == "conforms" and each.failed:
            alarms.append(f"{run}: breaks nothing, but was advised of {', '.join(each.failed)}")
    broken = sum(len(each.planted.breaks) for each in results)
    yield Line(not alarms, f"false alarms: {len(alarms)} in {len(results)} runs", alarms)
    yield Line(not unreported, f"broken SHOULDs reported: {broken - len(unreported)} of {broken}", unreported)


def method_line(method, rules, results):
    covered = {each.planted.breaks[0] for each in results if each.caught}
    bare = [rule for rule in rules if rule not in covered]
    return Line(
        not bare, f"MUST rules with a fault caught by {method} alone: {len(covered)} of {len(rules)}", bare
    )


def rerun_line(results):
    red = [
        f"{each.run.name}: {each.problem or ', '.join(each.failed)}"
        for each in results
        if each.verdict != "conforms"
    ]
    return Line(
        not red,
        f"reruns that pass with the written expected failures: {len(results) - len(red)} of {len(results)}",
        red,
    )


def perform_until_caught(runs):
    """One caught fault settles a rule, so its others need not run."""
    for run in runs:
        if (result := perform(run)).caught:
            break
    return result


def by_primary_rule(faults):
    """Plain faults come first, as the likeliest to be caught."""
    groups = {}
    for name in sorted(faults, key=lambda name: FAULTS[name].conjunction):
        groups.setdefault(FAULTS[name].breaks[0], []).append(name)
    return groups


def score(pool, names, arguments):
    faults = [name for name in names if name in FAULTS]
    by_rule, options = by_primary_rule(faults), {"effort": arguments.effort, "only": arguments.only}
    if faults:
        results = list(pool.map(perform, [Run(name, Options(**options)) for name in faults]))
        yield from fault_lines(results)
        if arguments.only:
            yield method_line(arguments.only, by_rule, results)
        if arguments.rerun:
            yield rerun_line(list(pool.map(perform_with_its_own_list, [each.run for each in results])))
    seeds = range(arguments.seeds)
    if runs := [Run(name, Options(seed, **options)) for name in names if name in VARIANTS for seed in seeds]:
        yield from variant_lines(list(pool.map(perform, runs)))
    if faults and arguments.alone and not arguments.only:
        for method in get_args(Method):
            effort = "thorough" if method == "hypothesis" else arguments.effort
            alone = Options(effort=effort, only=method, fail_fast=True)
            groups = [[Run(name, alone) for name in group] for group in by_rule.values()]
            yield method_line(method, by_rule, list(pool.map(perform_until_caught, groups)))


def count(text):
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number of at least 1")
    return int(text)


def parse(argv):
    parser = argparse.ArgumentParser(prog="python -m tests.faults.score", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="planted backends, or `faults` or `variants`; default: all")
    add("--list", action="store_true", help="describe the planted backends and run nothing")
    add("--sample", type=count, metavar="N", help="take N of them, the same each time")
    add("--only", choices=get_args(Method), help="use one method")
    add("--effort", choices=get_args(Effort), default="normal")
    add("--seeds", type=count, default=20, metavar="N", help="seeds for each variant; default: 20")
    add("--jobs", type=count, metavar="N", help="processes; default: one for each core")
    add("--no-alone", dest="alone", action="store_false", help="do not score each method alone")
    add("--no-rerun", dest="rerun", action="store_false", help="do not rerun with expected failures")
    arguments = parser.parse_args(argv)
    groups = {"faults": FAULTS, "variants": VARIANTS}
    names = list(dict.fromkeys(it for name in arguments.names or groups for it in groups.get(name, [name])))
    if unknown := [name for name in names if name not in PLANTED]:
        parser.error(f"nothing is named {', '.join(unknown)}; --list shows the names")
    if arguments.sample:
        names = random.Random(0).sample(names, min(arguments.sample, len(names)))
    return names, arguments


def main(argv=None):
    names, arguments = parse(argv)
    if arguments.list:
        for each in map(PLANTED.get, names):
            print(f"{each.name} [{', '.join(each.breaks)}]: {each.description}")
        return 0
    all_met = True
    with ProcessPoolExecutor(arguments.jobs) as pool:
        for line in score(pool, names, arguments):
            print(
                f"{'met    ' if line.met else 'NOT MET'}  {line.text}",
                *line.details,
                sep="\n    ",
                flush=True,
            )
            all_met &= line.met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
