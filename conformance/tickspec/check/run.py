"""A whole check: the scenarios, then the generated cases, then a status for every rule."""

from collections.abc import Callable
from difflib import get_close_matches
from functools import partial

from tickspec.backends.case_runner import CaseRunner
from tickspec.backends.session import Session
from tickspec.check.expected import ExpectedFailures
from tickspec.check.outcome import RunOutcome, run_to_the_end
from tickspec.check.probes import probe_footprint
from tickspec.check.report import Method, Options, Report, RuleResult
from tickspec.check.results import RunResults
from tickspec.check.scenarios import ScenarioRun
from tickspec.check.search.loop import LEAK, Search
from tickspec.diagnose.ranking import rank
from tickspec.errors import BackendError, KitError
from tickspec.protocol import SYSTEMS
from tickspec.spec.catalogue import load_rules
from tickspec.spec.document import Rule

Progress = Callable[[Method, int, int], None]


def run_check(
    session: Session,
    options: Options,
    *,
    expected: ExpectedFailures | None = None,
    progress: Progress | None = None,
) -> Report:
    """Trouble with the backend, and Ctrl-C, end the run early and show as the report's `problem`."""
    _require_matches(options.rule)
    results = RunResults(options, expected.rules if expected else frozenset())
    outcome = run_to_the_end(
        session, results.totals, partial(_check, results, progress or (lambda method, done, total: None))
    )
    rules = [_result(rule, results, outcome) for rule in load_rules().values()]
    if not outcome.problem and all(result.status == "not-checked" for result in rules):
        outcome.problem = (
            "No rule was checked. Choose rules of a system and capabilities that the backend declares."
        )
    complete = not outcome.problem and not results.has_enough
    stale = []
    if expected and complete and expected.judges_stale(options):
        stale = [each.id for each in rules if each.status == "passed" and each.id in expected.rules]
    short = options.require_all and complete and any(_is_owed(each, results, outcome) for each in rules)
    failures = rank([each for each in results.evidence if results.selects(each.failure.rule)], results.passes)
    failures.sort(key=lambda failure: (failure.explained_by or failure.rule) in results.expected)
    if outside := sorted(rule for rule in results.failed if not results.selects(rule)):
        results.note(
            f"Generated cases also broke rules outside --rule, and went around them: {', '.join(outside)}."
        )
    fails = bool(stale) or short or any(map(results.counts_against, results.failed))
    return outcome.report(options, rules, failures, results.notes, fails=fails, stale=stale)


def _require_matches(prefixes: tuple[str, ...]) -> None:
    rules = load_rules()
    for prefix in prefixes:
        if not any(rule.startswith(prefix) for rule in rules):
            candidates = [*rules, *dict.fromkeys(rule.area for rule in rules.values())]
            nearest = get_close_matches(prefix, candidates, n=1, cutoff=0)[0]
            raise KitError(
                f"No rule id starts with {prefix!r}. Did you mean {nearest!r}? `tickspec rules` lists them."
            )


def _check(results: RunResults, progress: Progress, runner: CaseRunner) -> None:
    only, capabilities = results.options.only, runner.greeting.capabilities
    probe_footprint(runner, results)
    rules = [
        rule
        for rule in load_rules().values()
        if results.selects(rule.id)
        and capabilities.issuperset(rule.needs)
        and rule.id not in results.uncheckable
    ]
    if only in (None, "scenarios"):
        ScenarioRun(runner, results, partial(progress, "scenarios")).run(rules)
    if only != "scenarios":
        _search(
            runner,
            results,
            [name for name in SYSTEMS if any(rule.system == name for rule in rules)],
            progress,
        )
    if runner.leaks:
        raise BackendError(LEAK)


def _search(runner: CaseRunner, results: RunResults, systems: list[str], progress: Progress) -> None:
    if systems and "reset" not in runner.greeting.capabilities:
        results.note("Without `reset` each case needs a new process, so far fewer cases were generated.")
    searches = [Search(system, runner, results) for system in systems]
    methods: tuple[Method, ...] = ("hypothesis", "seeded")
    for method in (each for each in methods if results.options.only in (None, each)):
        for place, search in enumerate(searches):
            search.run(method, partial(_report_share, partial(progress, method), place, len(searches)))


def _report_share(
    progress: Callable[[int, int], None], place: int, shares: int, done: int, total: int
) -> None:
    progress(100 * place + 100 * done // total, 100 * shares)


def _result(rule: Rule, results: RunResults, outcome: RunOutcome) -> RuleResult:
    caveat = results.caveats.get(rule.id, "")
    missing = [need for need in rule.needs if need not in outcome.backend.capabilities]
    if not results.selects(rule.id):
        reason = "outside --rule"
    elif rule.id in results.failed:
        return RuleResult(
            rule.id, rule.level, "expected-failure" if rule.id in results.expected else "failed"
        )
    elif rule.id in results.checked:
        return RuleResult(rule.id, rule.level, "passed", caveat)
    elif missing and outcome.backend.capabilities:
        reason = f"needs {rule.system if rule.system in missing else ', '.join(missing)}"
    elif outcome.problem or results.has_enough:
        reason = caveat or "the run ended early"
    else:
        reason = caveat or "no generated case reached it"
    return RuleResult(rule.id, rule.level, "not-checked", reason)


def _is_owed(result: RuleResult, results: RunResults, outcome: RunOutcome) -> bool:
    """Whether `--require-all` asks for this rule, and it was not checked."""
    declared = load_rules()[result.id].system in outcome.backend.capabilities
    return (
        result.status == "not-checked" and result.level == "MUST" and declared and results.selects(result.id)
    )
