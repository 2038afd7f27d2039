"""A whole check: the scenarios, then the generated cases, then a status for every rule."""

from collections.abc import Callable
from difflib import get_close_matches
from functools import partial

from tickspec.backends.session import Session
from tickspec.check.conclusion import Ending, run_to_the_end
from tickspec.check.expected import ExpectedFailures
from tickspec.check.generated import LEAK, Search
from tickspec.check.ledger import Ledger
from tickspec.check.probes import probe_footprint
from tickspec.check.ranking import rank
from tickspec.check.report import Method, Options, Report, RuleResult
from tickspec.check.runner import Runner
from tickspec.check.scenarios import ScenarioRun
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
    ledger = Ledger(options, expected.rules if expected else frozenset())
    ending = run_to_the_end(session, partial(_check, ledger, progress or (lambda method, done, total: None)))
    results = [_result(rule, ledger, ending) for rule in load_rules().values()]
    if not ending.problem and all(result.status == "not-checked" for result in results):
        ending.problem = (
            "No rule was checked. Choose rules of a system and capabilities that the backend declares."
        )
    complete = not ending.problem and not ledger.has_enough
    stale = []
    if expected and complete and expected.judges_stale(options):
        stale = [each.id for each in results if each.status == "passed" and each.id in expected.rules]
    short = options.require_all and complete and any(_is_owed(each, ledger, ending) for each in results)
    failures = rank([each for each in ledger.evidence if ledger.selects(each.failure.rule)], ledger.passes)
    failures.sort(key=lambda failure: (failure.explained_by or failure.rule) in ledger.expected)
    if outside := sorted(rule for rule in ledger.failed if not ledger.selects(rule)):
        ledger.note(
            f"Generated cases also broke rules outside --rule, and went around them: {', '.join(outside)}."
        )
    fails = bool(stale) or short or any(map(ledger.counts_against, ledger.failed))
    return ending.report(options, results, failures, ledger.notes, fails=fails, stale=stale)


def _require_matches(prefixes: tuple[str, ...]) -> None:
    rules = load_rules()
    for prefix in prefixes:
        if not any(rule.startswith(prefix) for rule in rules):
            candidates = [*rules, *dict.fromkeys(rule.area for rule in rules.values())]
            nearest = get_close_matches(prefix, candidates, n=1, cutoff=0)[0]
            raise KitError(
                f"No rule id starts with {prefix!r}. Did you mean {nearest!r}? `tickspec rules` lists them."
            )


def _check(ledger: Ledger, progress: Progress, runner: Runner) -> None:
    only, capabilities = ledger.options.only, runner.greeting.capabilities
    probe_footprint(runner, ledger)
    rules = [
        rule
        for rule in load_rules().values()
        if ledger.selects(rule.id)
        and capabilities.issuperset(rule.needs)
        and rule.id not in ledger.uncheckable
    ]
    if only in (None, "scenarios"):
        ScenarioRun(runner, ledger, partial(progress, "scenarios")).run(rules)
    if only != "scenarios":
        _search(
            runner, ledger, [name for name in SYSTEMS if any(rule.system == name for rule in rules)], progress
        )
    if runner.leaks:
        raise BackendError(LEAK)


def _search(runner: Runner, ledger: Ledger, systems: list[str], progress: Progress) -> None:
    if systems and "reset" not in runner.greeting.capabilities:
        ledger.note("Without `reset` each case needs a new process, so far fewer cases were generated.")
    searches = [Search(system, runner, ledger) for system in systems]
    methods: tuple[Method, ...] = ("hypothesis", "seeded")
    for method in (each for each in methods if ledger.options.only in (None, each)):
        for place, search in enumerate(searches):
            search.run(method, partial(_report_share, partial(progress, method), place, len(searches)))


def _report_share(
    progress: Callable[[int, int], None], place: int, shares: int, done: int, total: int
) -> None:
    progress(100 * place + 100 * done // total, 100 * shares)


def _result(rule: Rule, ledger: Ledger, ending: Ending) -> RuleResult:
    caveat = ledger.caveats.get(rule.id, "")
    missing = [need for need in rule.needs if need not in ending.backend.capabilities]
    if not ledger.selects(rule.id):
        reason = "outside --rule"
    elif rule.id in ledger.failed:
        return RuleResult(rule.id, rule.level, "expected-failure" if rule.id in ledger.expected else "failed")
    elif rule.id in ledger.checked:
        return RuleResult(rule.id, rule.level, "passed", caveat)
    elif missing and ending.backend.capabilities:
        reason = f"needs {rule.system if rule.system in missing else ', '.join(missing)}"
    elif ending.problem or ledger.has_enough:
        reason = caveat or "the run ended early"
    else:
        reason = caveat or "no generated case reached it"
    return RuleResult(rule.id, rule.level, "not-checked", reason)


def _is_owed(result: RuleResult, ledger: Ledger, ending: Ending) -> bool:
    """Whether `--require-all` asks for this rule, and it was not checked."""
    declared = load_rules()[result.id].system in ending.backend.capabilities
    return (
        result.status == "not-checked" and result.level == "MUST" and declared and ledger.selects(result.id)
    )
