"""Runs scenarios that a user hands in: their own, or the reproductions of an earlier report."""

from collections.abc import Sequence

from tickspec.backends.case_runner import CaseRunner
from tickspec.backends.session import Session
from tickspec.check.outcome import run_to_the_end
from tickspec.check.probes import reason_to_skip
from tickspec.check.report import Failure, Options, Report, RuleResult, ScenarioResult, Totals
from tickspec.check.scenarios import confirm_scenario, scenario_failure
from tickspec.spec.catalogue import load_rules
from tickspec.spec.compiling import compile_scenario
from tickspec.spec.document import Scenario


def run_replay(session: Session, scenarios: Sequence[Scenario], options: Options) -> Report:
    """Any scenario that fails gives the verdict `fails`, whatever the level of its rule."""
    compiled = [compile_scenario(scenario) for scenario in scenarios]
    failures: list[Failure] = []
    notes: list[str] = []
    results = [
        ScenarioResult(each.name, each.rule or "", "not-checked", "the run ended early") for each in scenarios
    ]
    totals = Totals()

    def replay(runner: CaseRunner) -> None:
        for place, each in enumerate(compiled):
            name, rule = results[place].name, results[place].rule
            if reason := reason_to_skip(each.case.commands, runner.greeting, each.needs):
                notes.append(f"Not run: {name} ({reason}).")
                results[place] = ScenarioResult(name, rule, "not-checked", reason)
                continue
            if failure := scenario_failure(each, runner.run(each.case.commands)):
                # Only the first, since each costs a process. A SHOULD may be broken by chance.
                is_must = rule not in load_rules() or load_rules()[rule].level == "MUST"
                if is_must and not failures and "breakdown" not in failure.got:
                    confirm_scenario(each, failure, runner)
                failures.append(failure)
            totals.scenarios += 1
            results[place] = ScenarioResult(name, rule, "failed" if failure else "passed")
            if options.fail_fast and (failures or runner.troubles.log_matches):
                break

    outcome = run_to_the_end(session, totals, replay)
    if not totals.scenarios and not outcome.problem:
        outcome.problem = "No scenario was run. Use a backend that declares the capabilities which they need."
    ran = {each.rule for each in results if each.status != "not-checked"}
    failed = {failure.rule for failure in failures}
    rules = [
        RuleResult(rule.id, rule.level, "failed" if rule.id in failed else "passed")
        if rule.id in ran
        else RuleResult(rule.id, rule.level, "not-checked", "not among the scenarios replayed")
        for rule in load_rules().values()
    ]
    fails = bool(failures) or (options.require_all and bool(notes) and not outcome.problem)
    return outcome.report(
        options, fails=fails, notes=notes, rules=rules, failures=failures, scenarios=results
    )
