"""Looks for faults with generated cases, and goes on around each rule that fails."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import inf

from tickspec.backends.case_runner import Attempt, CaseRunner
from tickspec.backends.session import Session
from tickspec.check.probes import allowed_for, probe_footprint, probe_generator_config
from tickspec.check.report import Failure, Method, Options
from tickspec.check.results import RunResults
from tickspec.check.search.investigation import FailureHandler
from tickspec.check.search.listed_rules import ListedRuleSearch
from tickspec.check.search.sources import CaseResult, CaseSource, result_of
from tickspec.check.search.workers import Jobs, ResultsFrom, running_cases
from tickspec.diagnose.failure import Evidence
from tickspec.diagnose.finding import Finding, examine
from tickspec.diagnose.ranking import rank
from tickspec.diagnose.symptoms import outline_of
from tickspec.model.base import Model
from tickspec.model.case_builder import CaseBuilder, GeneratorConfig, predict
from tickspec.spec.catalogue import load_rules
from tickspec.systems import ALL_SITUATIONS, SYSTEMS

Progress = Callable[[int, int], None]

# Hypothesis comes last, so that its version has no say in which cases the others make.
_METHODS: tuple[Method, ...] = ("systematic", "seeded", "hypothesis")
_MOST_FAILURES = 6
_MOST_BREAKDOWNS = 12
# How often failures that look alike must shrink to a known one before the next is taken for that too.
_SHRUNK_ALIKE = 2
_TOLERATED_SHARE_OF_REPEATS = 0.1
_WHY_LEFT_OUT = " Left out is what the rules leave open, and what this backend lacks or has failed."


def search_systems(
    systems: list[str],
    runner: CaseRunner,
    results: RunResults,
    jobs: Jobs | None,
    progress: Callable[[Method, int, int], None],
) -> None:
    only = results.options.only
    if not systems:
        return
    if runner.isolated:
        results.note("Without `reset` each case needs a new process, so far fewer cases were generated.")
        results.search_gaps.append("fewer cases without `reset`")
    with running_cases(runner, None if results.has_enough else jobs) as results_from:
        probed = probe_generator_config(runner)
        searches = [Search(system, runner, probed, results, results_from) for system in systems]
        for method in _methods(results.options):
            for place, search in enumerate(searches):
                search.run(method, partial(_report_share, partial(progress, method), place, len(searches)))
            if method == "seeded" and only is None:
                for search in searches:
                    search.search_listed_rules()
    for search in searches:
        search.report_gaps()


def _methods(options: Options) -> list[Method]:
    """Starting Hypothesis would take a quarter of a quick check, and it finds the least for its time."""
    if options.only:
        return [each for each in _METHODS if each == options.only]
    return [each for each in _METHODS if (each, options.effort) != ("hypothesis", "quick")]


def _report_share(progress: Progress, place: int, shares: int, done: int, total: int) -> None:
    progress(100 * place + 100 * done // total, 100 * shares)


def run_generated(session: Session, system: str, method: Method, options: Options) -> list[Failure]:
    """One source of cases for one system, alone."""
    runner, results = CaseRunner(session), RunResults(options)
    probe_footprint(runner, results)
    with running_cases(runner, None) as results_from:
        search = Search(system, runner, probe_generator_config(runner), results, results_from)
        search.run(method, lambda done, total: None)
    return rank(results.evidence, results.passes)


class Search:
    """For one system. It takes the cases in their order, however many are run at once."""

    def __init__(
        self,
        system: str,
        runner: CaseRunner,
        probed: GeneratorConfig,
        results: RunResults,
        results_from: ResultsFrom,
    ) -> None:
        self._system, self._runner, self._results = SYSTEMS[system], runner, results
        self._results_from = results_from
        self._failure_handler = FailureHandler(self._system, runner, results)
        self._probed = probed
        self._met: set[str] = set()
        self._cases = self._breakdowns = 0
        self._failures = 0
        """Those that fail the run, repeats included. Expected ones never stop the search."""
        self._repeats = 0
        """Cases that were judged only as far as a failure that was known already."""
        self._shrunk_to_known: Counter[object] = Counter()
        self._known: dict[object, Evidence] = {}
        self._has_failed_a_must = False

    @property
    def _config(self) -> GeneratorConfig:
        """Each failure is avoided by staying below its size, or else by avoiding its rule."""
        failures = [each.failure for each in self._results.evidence]
        allowed = self._probed.allowed
        limits = dict(allowed.limits)
        for size in (each.size for each in failures if each.size and _limits_the_search(each)):
            limits[size.key] = min(size.fits, limits.get(size.key, size.fits))
        avoided = {each.rule for each in failures if not _limits_the_search(each)}
        allowed = replace(
            allowed,
            failed=frozenset(avoided | self._results.uncheckable),
            situations=ALL_SITUATIONS - {each.rule for each in failures if "breakdown" in each.got},
            limits=limits,
        )
        return replace(self._probed, allowed=allowed)

    @property
    def _reason_to_stop(self) -> str:
        if self._failures >= _MOST_FAILURES:
            return f"{_MOST_FAILURES} failures"
        return f"{_MOST_BREAKDOWNS} crashes or hangs" if self._breakdowns >= _MOST_BREAKDOWNS else ""

    @property
    def _is_over(self) -> bool:
        return bool(self._reason_to_stop) or self._results.has_enough

    def run(self, method: Method, progress: Progress) -> None:
        try:
            self._run_cases(method, progress)
        finally:
            capabilities, rules = self._runner.greeting.capabilities, load_rules()
            self._results.checked |= {
                rule for rule in self._met if capabilities.issuperset(rules[rule].needs)
            }

    def search_listed_rules(self) -> None:
        if not self._is_over:
            ListedRuleSearch(self._system, self._config, self._runner, self._results).run()

    def report_gaps(self) -> None:
        name, results = self._system.name, self._results
        if reason := self._reason_to_stop:
            results.search_stopped = True
            results.search_gaps.append(f"the search of {name} cut short")
            results.note(f"The search of {name} stopped after {reason}. Mend them, and it will look further.")
        elif self._repeats > _TOLERATED_SHARE_OF_REPEATS * self._cases and self._repeats > _MOST_FAILURES:
            results.search_gaps.append(f"{self._repeats:,} cases of {name} cut short")
            results.note(
                f"{self._repeats:,} of {self._cases:,} generated cases of {name} were judged only as far as "
                "a known failure that they cannot avoid."
            )

    def _run_cases(self, method: Method, progress: Progress) -> None:
        if self._is_over:
            return
        options, runner = self._results.options, self._runner
        source = CaseSource(
            self._system.name,
            method,
            allowed_for(runner.greeting),
            self._config,
            options.seed,
            options.effort,
            runner.isolated,
        )
        total, most_work = len(source), source.budget.seeded_work if method == "seeded" else inf
        number = work = 0
        left_out: dict[int, int] = {}

        def goes_on() -> bool:
            return number < total and work < most_work and not self._is_over

        while goes_on():
            self._runner.give_up_if_hopeless()
            source = replace(source, config=self._config)
            for result in self._results_from(source, number):
                progress(max(number, int(total * work / most_work)), total)
                left_out[number] = result.left_out
                number, work = number + 1, work + result.work
                self._take(result, method)
                # What has been run beyond this case was made for the old config, and is dropped.
                if not goes_on() or (result.failed and self._config != source.config):
                    break
        # A case that ended at a failure has not covered all that it holds.
        if method == "systematic" and number == total and not self._has_failed_a_must:
            self._results.covered.append(
                f"Covered of {source.system}: {source.enumeration.describe(left_out)}."
                + (_WHY_LEFT_OUT if any(left_out.values()) else "")
            )

    def _take(self, result: CaseResult, method: Method) -> None:
        """Count a case that has run, and deal with its failure."""
        if not result.commands:
            return
        self._cases += 1
        self._results.totals.count_case(method)
        self._met |= result.rules
        if result.failed is None:
            self._runner.count(result.commands)
            return
        allowed, commands, attempt = result.failed
        self._runner.count(len(attempt.outcomes), attempt.breakdown)
        self._breakdowns += attempt.breakdown is not None
        self._judge_to_the_end(predict(self._system.model, allowed, commands), attempt, method)

    def _judge_to_the_end(self, builder: CaseBuilder[Model], attempt: Attempt, method: Method) -> None:
        """After a broken SHOULD, the case goes on with that rule waived."""
        while not self._is_over:
            now, then = self._config.allowed, builder.model.allowed
            allowed = replace(
                then, failed=now.failed, situations=then.situations & now.situations, limits=now.limits
            )
            if allowed != then:
                builder = predict(self._system.model, allowed, builder.commands)
                if not builder.commands:
                    return
                attempt = self._runner.attempt(builder.commands)
            if (finding := examine(builder, attempt, allowed.failed)) is None:
                self._met |= result_of(builder, attempt).rules
                return
            if not self._is_news(finding, method) or finding.breaks_a_must:
                return

    def _is_news(self, finding: Finding, method: Method) -> bool:
        """Record the failure, unless it is one more of a kind that is known."""
        outline, results = outline_of(finding), self._results
        if self._shrunk_to_known[outline] >= _SHRUNK_ALIKE:
            evidence, is_news = self._known[outline], False
        else:
            evidence = self._failure_handler.investigate(finding, method)
            known = next(
                (each for each in results.evidence if _is_alike(evidence.failure, each.failure)), None
            )
            if is_news := known is None:
                results.evidence.append(evidence)
            else:
                self._shrunk_to_known[outline] += 1
                evidence = self._known[outline] = known
        self._repeats += not is_news
        self._has_failed_a_must |= finding.breaks_a_must
        self._failures += (
            finding.breaks_a_must and results.counts_against(evidence) and not results.exhaustive
        )
        return is_news


def _limits_the_search(failure: Failure) -> bool:
    """A wrong answer under a SHOULD does not, since a MUST may break just past its size."""
    is_serious = load_rules()[failure.rule].level == "MUST" or "breakdown" in failure.got
    return failure.size is not None and is_serious


def _is_alike(new: Failure, old: Failure) -> bool:
    """A crash is never taken for a wrong answer that is known, nor a small case for one that needs a size."""
    adds_a_crash = "breakdown" in new.got and "breakdown" not in old.got
    return new.rule == old.rule and not adds_a_crash and new.size == old.size
