"""Looks for faults with generated cases, and goes on around each rule that fails."""

from collections.abc import Callable
from dataclasses import replace

from tickspec.backends.session import Session
from tickspec.check.budget import Budget, budget_for
from tickspec.check.finding import Finding, examine
from tickspec.check.ledger import Evidence, Ledger, describe_failure
from tickspec.check.probes import label_separators, probe_footprint
from tickspec.check.ranking import rank
from tickspec.check.report import Failure, Method, Options
from tickspec.check.runner import Runner
from tickspec.check.shrink import Shrinker
from tickspec.errors import BackendError
from tickspec.models.draft import Draft, predict
from tickspec.models.model import Bounds, Model
from tickspec.models.moves import Terrain
from tickspec.models.sampling import seeded_case
from tickspec.models.systems import ALL_SITUATIONS, SYSTEMS
from tickspec.spec.catalogue import load_rules
from tickspec.spec.printing import case_as_gherkin

_MOST_SHRUNK_MUSTS = 6
_HYPOTHESIS_BATCH = 20

LEAK = (
    "A case failed after `reset`, but not in a new process. Either `reset` leaves something behind, or the "
    "backend does not always do the same thing. Make `reset` forget everything, or stop declaring it."
)


class Search:
    """For one system."""

    def __init__(self, system: str, runner: Runner, ledger: Ledger) -> None:
        self._system, self._runner, self._ledger = SYSTEMS[system], runner, ledger
        self._separators = label_separators(runner) if system == "state" else ()
        self._shrunk_musts = 0
        self._met: set[str] = set()

    @property
    def _budget(self) -> Budget:
        return budget_for(self._system.name, self._ledger.options.effort, isolated=self._runner.isolated)

    @property
    def _terrain(self) -> Terrain:
        avoided = self._ledger.failed | self._ledger.uncheckable
        return Terrain(Bounds(self._runner.greeting.capabilities, avoided, ALL_SITUATIONS), self._separators)

    @property
    def _is_over(self) -> bool:
        return self._ledger.has_enough or self._shrunk_musts >= _MOST_SHRUNK_MUSTS

    def run(self, method: Method, progress: Callable[[int, int], None]) -> None:
        try:
            (self._run_seeded if method == "seeded" else self._run_hypothesis)(progress)
        finally:
            capabilities, rules = self._runner.greeting.capabilities, load_rules()
            self._ledger.checked |= {rule for rule in self._met if capabilities.issuperset(rules[rule].needs)}
        if self._shrunk_musts >= _MOST_SHRUNK_MUSTS:
            self._ledger.note(
                f"The search of {self._system.name} stopped after {_MOST_SHRUNK_MUSTS} failures. "
                "Mend them, and it will look further."
            )

    def _run_seeded(self, progress: Callable[[int, int], None]) -> None:
        number = work = 0
        while (
            not self._is_over and number < (budget := self._budget).seeded_cases and work < budget.seeded_work
        ):
            progress(max(work, budget.seeded_work * number // budget.seeded_cases), budget.seeded_work)
            draft = seeded_case(
                self._system, self._terrain, self._ledger.options.seed, number, few=budget.few
            )
            number, work = number + 1, work + draft.work
            self._runner.totals.seeded_cases += 1
            self._check(draft, "seeded")

    def _run_hypothesis(self, progress: Callable[[int, int], None]) -> None:
        # Importing Hypothesis takes longer than many short runs do.
        from tickspec.check.hypothesis_run import run_machine

        def check(draft: Draft[Model]) -> None:
            if not self._is_over:
                self._runner.totals.hypothesis_cases += 1
                self._check(draft, "hypothesis")

        # In batches, since Hypothesis remembers every case of a run, and the terrain may change.
        done = 0
        while not self._is_over and done < (total := self._budget.hypothesis_cases):
            progress(done, total)
            cases = min(_HYPOTHESIS_BATCH, total - done)
            run_machine(self._system, self._terrain, check, cases, f"{self._ledger.options.seed} {done}")
            done += cases

    def _check(self, draft: Draft[Model], method: Method) -> None:
        """Judge the case to its end: after a broken SHOULD, it goes on with that rule waived."""
        while not self._is_over:
            bounds = replace(draft.model.bounds, failed=self._terrain.bounds.failed)
            if bounds != draft.model.bounds:
                draft = predict(self._system.model, bounds, draft.commands)
            if not draft.commands:
                return
            finding = examine(draft, self._runner.run(draft.commands), bounds.failed)
            if finding is None:
                self._met.update(*(each.rules for each in draft.predictions))
                self._met.update(*(each.details for each in draft.predictions if each.details))
                return
            self._investigate(finding, method)
            if not finding.detail:
                return

    def _recurs(self, finding: Finding) -> bool:
        if not finding.breaks_a_must or finding.attempt.breakdown:
            return True
        waived = finding.draft.model.bounds.failed
        return self._runner.confirm(
            finding.commands, lambda run: examine(finding.draft, run, waived) is not None
        )

    def _investigate(self, found: Finding, method: Method) -> None:
        if not self._recurs(found):
            return
        shrinker = Shrinker(self._runner, found, self._budget.shrink_attempts)
        finished = shrinker.shrink()
        finding = shrinker.best
        if not self._recurs(finding):
            self._investigate(found, method)
            return
        self._shrunk_musts += finding.breaks_a_must
        rule = finding.rule(self._system)
        if rule not in self._ledger.failed:
            self._record(finding, rule, method)
            if not finished:
                self._ledger.note(f"Shrinking reached its bound for {rule}, so there may be a shorter way.")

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
        through = frozenset({rule}).union(*(each.rules for each in finding.draft.predictions))
        self._ledger.evidence.append(Evidence(failure, through))


def run_generated(session: Session, system: str, method: Method, options: Options) -> list[Failure]:
    """One system's Hypothesis machine or seeded generator, alone."""
    runner, ledger = Runner(session), Ledger(options)
    probe_footprint(runner, ledger)
    Search(system, runner, ledger).run(method, lambda done, total: None)
    if runner.leaks and not ledger.evidence:
        raise BackendError(LEAK)
    return rank(ledger.evidence, ledger.passes)
