"""Turns however a run ended into a report."""

import gc
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from tickspec import __version__
from tickspec.backends.case_runner import CaseRunner
from tickspec.backends.session import Session
from tickspec.check.report import FORMAT, BackendInfo, Failure, Options, Report, RuleResult, Totals, Verdict
from tickspec.errors import BackendError
from tickspec.protocol import CAPABILITIES

_ALLOCATIONS_A_COLLECTION = 50_000


@dataclass
class RunOutcome:
    backend: BackendInfo = field(default_factory=BackendInfo)
    totals: Totals = field(default_factory=Totals)
    warnings: tuple[str, ...] = ()
    problem: str = ""
    log: str = ""
    interrupted: bool = False

    def report(
        self,
        options: Options,
        rules: list[RuleResult],
        failures: list[Failure],
        notes: list[str],
        *,
        fails: bool,
        stale: list[str],
    ) -> Report:
        # A failure that was found stands, whatever went wrong later.
        verdict: Verdict = (
            "fails" if fails and not self.interrupted else "none" if self.problem else "conforms"
        )
        return Report(
            format=FORMAT,
            kit_version=__version__,
            verdict=verdict,
            options=options,
            backend=self.backend,
            rules=rules,
            failures=failures,
            totals=self.totals,
            stale=stale,
            notes=[*self.warnings, *notes],
            problem=self.problem,
            log=self.log,
        )


def run_to_the_end(session: Session, totals: Totals, work: Callable[[CaseRunner], None]) -> RunOutcome:
    outcome, began = RunOutcome(totals=totals), time.perf_counter()
    # A run makes millions of small objects, and at the usual pace the collector takes a sixth of its time.
    pace = gc.get_threshold()
    gc.set_threshold(_ALLOCATIONS_A_COLLECTION)
    try:
        runner = CaseRunner(session)
        greeting = runner.greeting
        declared = tuple(name for name in CAPABILITIES if name in greeting.capabilities)
        outcome = RunOutcome(
            BackendInfo(greeting.name, greeting.version, declared), totals, greeting.warnings
        )
        try:
            work(runner)
        finally:
            totals.commands = runner.commands_judged
    except BackendError as error:
        outcome.problem, outcome.log = str(error), error.log
    except KeyboardInterrupt:
        outcome.problem = "Interrupted. The results so far are kept; run again for a verdict."
        outcome.interrupted = True
    finally:
        gc.set_threshold(*pace)
    outcome.totals.seconds = round(time.perf_counter() - began, 3)
    return outcome
