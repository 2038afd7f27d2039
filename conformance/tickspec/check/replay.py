"""Runs scenarios that a user hands in: their own, or the reproductions of an earlier report."""

from collections.abc import Sequence

from tickspec.backends.case_runner import CaseRunner
from tickspec.backends.session import Session
from tickspec.check.outcome import run_to_the_end
from tickspec.check.report import Failure, Options, Report, RuleResult, Totals
from tickspec.check.scenarios import failing_command, scenario_failure
from tickspec.spec.catalogue import load_rules
from tickspec.spec.compiling import compile_scenario
from tickspec.spec.document import Scenario


def run_replay(session: Session, scenarios: Sequence[Scenario], options: Options) -> Report:
    """Any scenario that fails gives the verdict `fails`, whatever the level of its rule."""
    compiled = [compile_scenario(scenario) for scenario in scenarios]
    failures: list[Failure] = []
    notes: list[str] = []
    ran: set[str | None] = set()
    totals = Totals()

    def replay(runner: CaseRunner) -> None:
        for each in compiled:
            if missing := each.needs - runner.greeting.capabilities:
                notes.append(f"Not run: {each.scenario.name} (needs {', '.join(sorted(missing))}).")
                continue
            attempt = runner.run(each.case.commands)
            totals.scenarios += 1
            ran.add(each.scenario.rule)
            if (at := failing_command(each.case, attempt)) is not None:
                failures.append(scenario_failure(each, attempt, at))
                if options.fail_fast:
                    break

    outcome = run_to_the_end(session, totals, replay)
    if not ran and not outcome.problem:
        outcome.problem = "No scenario was run. Use a backend that declares the capabilities which they need."
    failed = {failure.rule for failure in failures}
    results = [
        RuleResult(rule.id, rule.level, "failed" if rule.id in failed else "passed")
        if rule.id in ran
        else RuleResult(rule.id, rule.level, "not-checked", "not among the scenarios replayed")
        for rule in load_rules().values()
    ]
    fails = bool(failures) or (options.require_all and bool(notes) and not outcome.problem)
    return outcome.report(options, results, failures, notes, fails=fails, stale=[])
