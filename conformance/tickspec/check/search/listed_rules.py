"""Looks for new faults under rules that are expected to fail, which the rest of the search avoids.

The cases are the same at every seed and effort. So the failures that `--write-expect` lists are those that a
later run finds, until the implementation changes.
"""

from collections.abc import Callable
from dataclasses import replace

from tickspec.backends.case_runner import CaseRunner
from tickspec.check.expected import entry_for
from tickspec.check.results import RunResults
from tickspec.check.search.investigation import Investigator
from tickspec.diagnose.blame import rules_used
from tickspec.diagnose.finding import examine
from tickspec.diagnose.symptoms import outline_of
from tickspec.model.base import AllowedBehaviour
from tickspec.model.case_builder import GeneratorConfig, predict
from tickspec.protocol import Command
from tickspec.shrink.renaming import with_plain_names
from tickspec.spec.catalogue import load_rules
from tickspec.systems import SystemDescription

_SEED = 0
_CASES = 240
_ISOLATED_CASES = 10
_LONGEST_CASE = 400
_MOST_SHRUNK_A_RULE = 12


def search_listed_rules(
    system: SystemDescription, config: Callable[[], GeneratorConfig], runner: CaseRunner, results: RunResults
) -> None:
    """`config` gives what the main search would avoid by now."""
    advisories = frozenset(rule.id for rule in load_rules().values() if rule.level == "SHOULD")
    searched: set[str] = set()
    cases: list[list[Command]] = []
    while waiting := _listed_musts(system, results) - searched:
        now, rule = config(), min(waiting)
        searched.add(rule)
        musts_only = replace(now.allowed, failed=advisories | results.uncheckable, situations=frozenset())
        cases = cases or _fixed_cases(system, replace(now, allowed=musts_only), isolated=runner.isolated)
        avoided = musts_only.failed | now.allowed.failed | results.expected.rules
        _search(rule, cases, replace(musts_only, failed=avoided - {rule}), system, runner, results)


def _listed_musts(system: SystemDescription, results: RunResults) -> set[str]:
    """Not those that crash, since each crash costs a process, nor those that only a size makes fail."""
    failures = [each.failure for each in results.evidence]
    failed = {each.rule for each in failures if not each.size}
    failed -= {each.rule for each in failures if "breakdown" in each.got}
    entries = results.expected.entries
    listed = {each.rule for each in entries if each.source in ("scenario", "generated")}
    listed -= {each.rule for each in entries if not each.source}
    rules = (load_rules()[rule] for rule in (failed if results.exhaustive else failed & listed))
    return {
        each.id
        for each in rules
        if (each.level, each.system) == ("MUST", system.name) and results.selects(each.id)
    }


def _fixed_cases(
    system: SystemDescription, config: GeneratorConfig, *, isolated: bool
) -> list[list[Command]]:
    numbers = range(_ISOLATED_CASES if isolated else _CASES)
    cases = (system.seeded_case(config, _SEED, number, few=True).commands for number in numbers)
    return [case for case in cases if len(case) <= _LONGEST_CASE]


def _search(
    rule: str,
    cases: list[list[Command]],
    allowed: AllowedBehaviour,
    system: SystemDescription,
    runner: CaseRunner,
    results: RunResults,
) -> None:
    """Names that a failure needs are replaced from then on. One that needs none is known by its outline."""
    investigator = Investigator(system, runner, results)
    failing_names: set[str] = set()
    outlines: set[object] = set()
    shrunk = 0
    for commands in cases:
        if shrunk >= _MOST_SHRUNK_A_RULE or results.has_enough:
            return
        builder = predict(system.model, allowed, with_plain_names(commands, failing_names))
        if rule not in rules_used(builder):
            continue
        results.totals.count_case("seeded")
        finding = examine(builder, runner.run(builder.commands), allowed.failed)
        if finding is None or not finding.breaks_a_must or outline_of(finding) in outlines:
            continue
        shrunk += 1
        evidence = investigator.investigate(finding, "seeded")
        entry = entry_for(evidence)
        failing_names.update(entry.names)
        if not entry.names:
            outlines.add(outline_of(finding))
        if entry not in map(entry_for, results.evidence):
            results.evidence.append(replace(evidence, is_from_fixed_cases=entry.rule in results.failed))
        if finding.attempt.breakdown:
            return
