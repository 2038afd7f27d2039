"""Looks for faults with generated cases, and goes on around each rule that fails."""

from collections.abc import Callable
from dataclasses import replace

from tickspec.backends.case_runner import CaseRunner
from tickspec.backends.session import Session
from tickspec.check.budget import Budget, budget_for
from tickspec.check.probes import label_separators, probe_footprint
from tickspec.check.report import Failure, Method, Options
from tickspec.check.results import RunResults
from tickspec.check.search.investigation import Investigator
from tickspec.diagnose.finding import examine
from tickspec.diagnose.ranking import rank
from tickspec.errors import BackendError
from tickspec.model.base import AllowedBehaviour, Model
from tickspec.model.case_builder import CaseBuilder, GeneratorConfig, predict
from tickspec.spec.catalogue import load_rules
from tickspec.systems import ALL_SITUATIONS, SYSTEMS

_MOST_SHRUNK_MUSTS = 6
_HYPOTHESIS_BATCH = 20

LEAK = (
    "A case failed after `reset`, but not in a new process. Either `reset` leaves something behind, or the "
    "backend does not always do the same thing. Make `reset` forget everything, or stop declaring it."
)


class Search:
    """For one system."""

    def __init__(self, system: str, runner: CaseRunner, results: RunResults) -> None:
        self._system, self._runner, self._results = SYSTEMS[system], runner, results
        self._separators = label_separators(runner) if hasattr(self._system.model, "op_label") else ()
        self._investigator = Investigator(self._system, runner, results)
        self._met: set[str] = set()

    @property
    def _budget(self) -> Budget:
        return budget_for(self._system, self._results.options.effort, isolated=self._runner.isolated)

    @property
    def _config(self) -> GeneratorConfig:
        avoided = self._results.failed | self._results.uncheckable
        return GeneratorConfig(
            AllowedBehaviour(self._runner.greeting.capabilities, avoided, ALL_SITUATIONS), self._separators
        )

    @property
    def _is_over(self) -> bool:
        return self._results.has_enough or self._investigator.shrunk_musts >= _MOST_SHRUNK_MUSTS

    def run(self, method: Method, progress: Callable[[int, int], None]) -> None:
        try:
            (self._run_seeded if method == "seeded" else self._run_hypothesis)(progress)
        finally:
            capabilities, rules = self._runner.greeting.capabilities, load_rules()
            self._results.checked |= {
                rule for rule in self._met if capabilities.issuperset(rules[rule].needs)
            }
        if self._investigator.shrunk_musts >= _MOST_SHRUNK_MUSTS:
            self._results.note(
                f"The search of {self._system.name} stopped after {_MOST_SHRUNK_MUSTS} failures. "
                "Mend them, and it will look further."
            )

    def _run_seeded(self, progress: Callable[[int, int], None]) -> None:
        number = work = 0
        while (
            not self._is_over and number < (budget := self._budget).seeded_cases and work < budget.seeded_work
        ):
            progress(max(work, budget.seeded_work * number // budget.seeded_cases), budget.seeded_work)
            builder = self._system.seeded_case(
                self._config, self._results.options.seed, number, few=budget.few
            )
            number, work = number + 1, work + builder.work
            self._results.totals.seeded_cases += 1
            self._check(builder, "seeded")

    def _run_hypothesis(self, progress: Callable[[int, int], None]) -> None:
        # Importing Hypothesis takes longer than many short runs do.
        from tickspec.stateful.isolated_run import run_machine

        def check(builder: CaseBuilder[Model]) -> None:
            if not self._is_over:
                self._results.totals.hypothesis_cases += 1
                self._check(builder, "hypothesis")

        # In batches, since Hypothesis remembers every case of a run, and the config may change.
        done = 0
        while not self._is_over and done < (total := self._budget.hypothesis_cases):
            progress(done, total)
            cases = min(_HYPOTHESIS_BATCH, total - done)
            run_machine(self._system, self._config, check, cases, f"{self._results.options.seed} {done}")
            done += cases

    def _check(self, builder: CaseBuilder[Model], method: Method) -> None:
        """Judge the case to its end: after a broken SHOULD, it goes on with that rule waived."""
        while not self._is_over:
            allowed = replace(builder.model.allowed, failed=self._config.allowed.failed)
            if allowed != builder.model.allowed:
                builder = predict(self._system.model, allowed, builder.commands)
            if not builder.commands:
                return
            finding = examine(builder, self._runner.run(builder.commands), allowed.failed)
            if finding is None:
                self._met.update(*(each.rules for each in builder.predictions))
                self._met.update(*(each.details for each in builder.predictions if each.details))
                return
            self._investigator.investigate(finding, method)
            if not finding.detail:
                return


def run_generated(session: Session, system: str, method: Method, options: Options) -> list[Failure]:
    """One system's Hypothesis machine or seeded generator, alone."""
    runner, results = CaseRunner(session), RunResults(options)
    probe_footprint(runner, results)
    Search(system, runner, results).run(method, lambda done, total: None)
    if runner.leaks and not results.evidence:
        raise BackendError(LEAK)
    return rank(results.evidence, results.passes)
