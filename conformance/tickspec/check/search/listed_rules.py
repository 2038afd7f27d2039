"""Looks for new faults under rules that are expected to fail, which the rest of the search avoids.

The cases are the same at every seed and effort. So the failures that `--write-expect` lists are those that a
later run finds, until the implementation changes. For the same reason the search follows what has failed, and
never what a file lists.
"""

from collections.abc import Iterator, Set
from dataclasses import replace

from tickspec.backends.case_runner import CaseRunner
from tickspec.check.budget import systematic_cases
from tickspec.check.expected import Entry, entry_for
from tickspec.check.probes import allowed_for
from tickspec.check.results import RunResults
from tickspec.check.search.investigation import FailureHandler
from tickspec.diagnose.blame import rules_used
from tickspec.diagnose.finding import Finding, examine
from tickspec.diagnose.scenario_causes import ABOUT_NAMES
from tickspec.diagnose.symptoms import outline_of
from tickspec.model.base import Model
from tickspec.model.case_builder import CaseBuilder, GeneratorConfig, predict
from tickspec.shrink.renaming import with_plain_names
from tickspec.spec.catalogue import load_rules
from tickspec.systems import SystemDescription

# A case of names goes through all of these, so they cannot be searched one by one.
_SHOWN_BY_NAMES = ABOUT_NAMES | {"callback.labels"}
_MOST_FAILURES_A_CASE = 10
_MOST_SHRUNK_A_PASS = 60


class ListedRuleSearch:
    def __init__(
        self, system: SystemDescription, config: GeneratorConfig, runner: CaseRunner, results: RunResults
    ) -> None:
        """`config` is the main search's, with what that avoids."""
        self._system, self._runner, self._results = system, runner, results
        self._failure_handler = FailureHandler(system, runner, results)
        advisories = {rule.id for rule in load_rules().values() if rule.level == "SHOULD"}
        avoided = config.allowed.failed | advisories
        self._config = replace(
            config, allowed=replace(config.allowed, failed=avoided, situations=frozenset())
        )
        self._without_names: dict[object, Entry] = {}
        """By its outline, each failure that needs no odd name. Another like it is not shrunk."""
        self._shrinks_left = 0

    def run(self) -> None:
        listed = self._failed_musts()
        for rule in sorted(listed - ABOUT_NAMES):
            self._search("depth 1", {rule})
        if listed & _SHOWN_BY_NAMES:
            self._search("names", _SHOWN_BY_NAMES - self._crashing - self._results.uncheckable)

    @property
    def _crashing(self) -> set[str]:
        return {each.failure.rule for each in self._results.evidence if "breakdown" in each.failure.got}

    def _failed_musts(self) -> set[str]:
        """Not those that crash, since each crash costs a process, nor those that only a size makes fail."""
        results = self._results
        listed = {each.failure.rule for each in results.evidence if not each.failure.size} - self._crashing
        if not (results.exhaustive or any(entry.source for entry in results.expected.entries)):
            return set()
        rules = (load_rules()[rule] for rule in listed if results.selects(rule))
        return {rule.id for rule in rules if (rule.level, rule.system) == ("MUST", self._system.name)}

    def _search(self, kind: str, rules: Set[str]) -> None:
        allowed = replace(self._config.allowed, failed=self._config.allowed.failed - rules)
        self._shrinks_left, breakdowns = _MOST_SHRUNK_A_PASS, self._runner.breakdowns
        for builder in self._cases(kind, replace(self._config, allowed=allowed)):
            if self._results.has_enough or self._runner.breakdowns > breakdowns:
                return
            if not rules.isdisjoint(rules_used(builder)):
                self._results.totals.count_case("systematic")
                self._judge_to_the_end(builder)

    def _cases(self, kind: str, config: GeneratorConfig) -> Iterator[CaseBuilder[Model]]:
        runner = self._runner
        cases = systematic_cases(
            self._system, allowed_for(runner.greeting), "normal", isolated=runner.isolated
        )
        return (
            cases.build(number, config)
            for number in range(len(cases))
            if cases.locate(number)[0].kind == kind
        )

    def _judge_to_the_end(self, builder: CaseBuilder[Model]) -> None:
        """After each failure, go on without the odd names that it needs, or else without its last command."""
        allowed = builder.model.allowed
        replaced: list[str] = []
        for _ in range(_MOST_FAILURES_A_CASE):
            finding = examine(builder, self._runner.run(builder.commands), allowed.failed)
            entry = finding and finding.breaks_a_must and self._record(finding)
            if not (finding and entry) or finding.attempt.breakdown:
                return
            failing = finding.commands[-1]
            if entry.names:
                replaced += entry.names
                commands = with_plain_names(builder.commands, replaced)
            else:
                commands = [each for each in builder.commands if each != failing]
            builder = predict(self._system.model, allowed, commands)

    def _record(self, finding: Finding) -> Entry | None:
        """None once too many have been shrunk."""
        outline, results = outline_of(finding), self._results
        if outline in self._without_names or not self._shrinks_left:
            return self._without_names.get(outline)
        self._shrinks_left -= 1
        evidence = self._failure_handler.investigate(finding, "systematic")
        entry = entry_for(evidence)
        if not entry.names:
            self._without_names[outline] = entry
        if entry not in map(entry_for, results.evidence):
            results.evidence.append(replace(evidence, is_from_fixed_cases=entry.rule in results.failed))
        return entry
