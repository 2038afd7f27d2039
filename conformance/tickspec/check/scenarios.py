"""Runs the specification's scenarios."""

from collections.abc import Callable
from functools import cache
from itertools import islice

from tickspec.backends.case_runner import Attempt, CaseRunner
from tickspec.check.report import Failure
from tickspec.check.results import RunResults
from tickspec.diagnose.adapter_hints import adapter_hints
from tickspec.diagnose.failure import Evidence, describe_failure
from tickspec.diagnose.ranking import groups
from tickspec.diagnose.scenario_causes import rules_met, trace_back
from tickspec.judge import Case, first_difference
from tickspec.spec.catalogue import load_rules
from tickspec.spec.compiling import compile_scenario
from tickspec.spec.document import CompiledScenario, Rule
from tickspec.spec.printing import scenario_as_gherkin
from tickspec.systems import SYSTEMS

_MOST_CONFIRMED = 4


@cache
def compiled_scenarios(rule: str) -> tuple[CompiledScenario, ...]:
    return tuple(map(compile_scenario, load_rules()[rule].scenarios))


def failing_command(case: Case, attempt: Attempt) -> int | None:
    at = first_difference(case, attempt.outcomes)
    return len(attempt.outcomes) if at is None and attempt.breakdown else at


def scenario_failure(compiled: CompiledScenario, attempt: Attempt, at: int) -> Failure:
    scenario, step = compiled.scenario, compiled.judged_by[at]
    return describe_failure(
        compiled.case,
        attempt,
        at,
        rule=scenario.rule or "",
        gherkin=scenario_as_gherkin(scenario, load_rules().get(scenario.rule or "")),
        found_by="scenarios",
        scenario=scenario.name,
        step=f"{step.keyword.strip()} {step.text}",
    )


def _rules_met(rule: Rule, case: Case) -> frozenset[str]:
    return rules_met(rule.id, case.commands, SYSTEMS[rule.system].model)


class ScenarioRun:
    def __init__(self, runner: CaseRunner, results: RunResults, progress: Callable[[int, int], None]) -> None:
        self._runner, self._results, self._progress = runner, results, progress
        self._passed: list[tuple[Rule, Case]] = []
        self._has_traced = False

    def run(self, rules: list[Rule]) -> None:
        try:
            self._run_all(rules)
            if not self._confirmed():
                self._results.evidence.clear()
                self._passed.clear()
                self._run_all(rules)
        finally:
            # Only the ranking of failures needs these, and they cost a run of the model.
            if self._results.evidence:
                self._results.passes = [_rules_met(rule, case) for rule, case in self._passed]
        failures = [each.failure for each in self._results.evidence]
        for note in adapter_hints(failures, has_traced=self._has_traced):
            self._results.note(note)

    def _run_all(self, rules: list[Rule]) -> None:
        for done, rule in enumerate(rules):
            self._progress(done, len(rules))
            self._run_rule(rule)
            if self._results.has_enough:
                break

    def _run_rule(self, rule: Rule) -> None:
        scenarios, capabilities = compiled_scenarios(rule.id), self._runner.greeting.capabilities
        runnable = [each for each in scenarios if each.needs <= capabilities]
        if missing := frozenset().union(*(each.needs for each in scenarios)) - capabilities:
            part = f" for {len(scenarios) - len(runnable)} of its {len(scenarios)} scenarios"
            self._results.caveats[rule.id] = f"needs {', '.join(sorted(missing))}{part if runnable else ''}"
        ran = False
        for compiled in runnable:
            if cause := self._would_break_down(rule, compiled.case):
                self._results.caveats[rule.id] = f"leans on {cause}, where the backend crashed or hung"
            else:
                self._run_one(rule, compiled)
                ran = True
        if ran:
            self._results.checked.add(rule.id)

    def _would_break_down(self, rule: Rule, case: Case) -> str | None:
        """Each breakdown costs a process and perhaps a timeout, so one for each cause is enough."""
        broken = {each.failure.rule for each in self._results.evidence if "breakdown" in each.failure.got}
        return min(broken & _rules_met(rule, case), default=None) if broken else None

    def _run_one(self, rule: Rule, compiled: CompiledScenario) -> None:
        attempt = self._runner.run(compiled.case.commands)
        self._results.totals.scenarios += 1
        self._has_traced |= any(outcome.get("trace") for outcome in attempt.outcomes)
        at = failing_command(compiled.case, attempt)
        if at is None:
            self._passed.append((rule, compiled.case))
            return
        failure, system = scenario_failure(compiled, attempt, at), SYSTEMS[rule.system]
        self._results.evidence.append(trace_back(failure, self._runner, system.model, system.blame))

    def _confirmed(self) -> bool:
        """Whether the leading failures are the implementation's own, and no leftovers of earlier cases."""
        leading = islice(groups(self._results.evidence, ()), _MOST_CONFIRMED)
        return all(self._recurs(leader) for leader, _ in leading)

    def _recurs(self, evidence: Evidence) -> bool:
        failure = evidence.failure
        if load_rules()[failure.rule].level == "SHOULD" or "breakdown" in failure.got:
            return True
        case = next(
            each.case for each in compiled_scenarios(failure.rule) if each.scenario.name == failure.scenario
        )
        return self._runner.confirm(case.commands, lambda attempt: failing_command(case, attempt) is not None)
