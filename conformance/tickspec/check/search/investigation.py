"""What becomes of a generated case that fails: it is confirmed, shrunk and recorded."""

from tickspec.backends.case_runner import CaseRunner
from tickspec.check.budget import budget_for
from tickspec.check.report import Method
from tickspec.check.results import RunResults
from tickspec.diagnose.failure import Evidence, describe_failure
from tickspec.diagnose.finding import Finding, examine
from tickspec.shrink.shrinker import Shrinker
from tickspec.spec.catalogue import load_rules
from tickspec.spec.printing import case_as_gherkin
from tickspec.systems import SystemDescription


class Investigator:
    def __init__(self, system: SystemDescription, runner: CaseRunner, results: RunResults) -> None:
        self._system, self._runner, self._results = system, runner, results
        self.shrunk_musts = 0

    def _recurs(self, finding: Finding) -> bool:
        if not finding.breaks_a_must or finding.attempt.breakdown:
            return True
        waived = finding.builder.model.allowed.failed
        return self._runner.confirm(
            finding.commands, lambda run: examine(finding.builder, run, waived) is not None
        )

    def investigate(self, found: Finding, method: Method) -> None:
        if not self._recurs(found):
            return
        budget = budget_for(self._system, self._results.options.effort, isolated=self._runner.isolated)
        shrinker = Shrinker(self._runner, found, budget.shrink_attempts)
        finished = shrinker.shrink()
        finding = shrinker.best
        if not self._recurs(finding):
            self.investigate(found, method)
            return
        self.shrunk_musts += finding.breaks_a_must
        rule = finding.rule(self._system.blame)
        if rule not in self._results.failed:
            self._record(finding, rule, method)
            if not finished:
                self._results.note(f"Shrinking reached its bound for {rule}, so there may be a shorter way.")

    def _record(self, finding: Finding, rule: str, method: Method) -> None:
        case, name = finding.as_case(), f"The shortest case found against {rule}"
        failure = describe_failure(
            case,
            finding.attempt,
            len(case.commands) - 1,
            rule=rule,
            gherkin=case_as_gherkin(case, load_rules()[rule], name),
            found_by=method,
            scenario=name,
        )
        through = frozenset({rule}).union(*(each.rules for each in finding.builder.predictions))
        self._results.evidence.append(Evidence(failure, through))
