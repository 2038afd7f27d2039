"""Runs a check or a replay to its end, and turns however it ended into a report."""

import gc
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from tickspec import __version__
from tickspec.backends.case_runner import CaseRunner, TimeoutsAndLogMatches, UnrepeatedError
from tickspec.backends.session import Session
from tickspec.check.incidents import log_incident, unrepeated_incident, with_shortest_case
from tickspec.check.report import FORMAT, BackendInfo, Incident, Options, Report, Totals, Verdict
from tickspec.errors import BackendError
from tickspec.protocol import CAPABILITIES

# A run makes millions of small objects, and at the usual pace the collector takes a sixth of its time.
ALLOCATIONS_A_COLLECTION = 50_000


@dataclass
class RunOutcome:
    backend: BackendInfo
    totals: Totals
    notes: list[str] = field(default_factory=list)
    incidents: list[Incident] = field(default_factory=list)
    problem: str = ""
    log: str = ""
    interrupted: bool = False

    def report(self, options: Options, *, fails: bool, notes: list[str], **fields: Any) -> Report:
        """`fields` are those of the report that the caller knows."""
        # A failure that was found stands, whatever went wrong later.
        fails = (fails or bool(self.totals.log_matches)) and not self.interrupted
        verdict: Verdict = "fails" if fails else "none" if self.problem else "conforms"
        return Report(
            format=FORMAT,
            kit_version=__version__,
            verdict=verdict,
            options=options,
            backend=self.backend,
            totals=self.totals,
            notes=[*self.notes, *notes],
            incidents=self.incidents,
            problem=self.problem,
            log=self.log,
            **fields,
        )


def run_to_the_end(session: Session, totals: Totals, work: Callable[[CaseRunner], None]) -> RunOutcome:
    outcome, began = (
        RunOutcome(BackendInfo(command=session.command, listen=session.address), totals),
        time.perf_counter(),
    )
    pace, runner = gc.get_threshold(), None
    gc.set_threshold(ALLOCATIONS_A_COLLECTION)
    try:
        runner = CaseRunner(session)
        outcome.backend, outcome.notes = _backend_info(runner), list(runner.greeting.warnings)
        work(runner)
        _finish_log(runner)
    except BackendError as error:
        outcome.problem, outcome.log = str(error), error.log
        if isinstance(error, UnrepeatedError):
            outcome.incidents.append(unrepeated_incident(error))
            totals.crashes += error.kind != "wrong answer"
    except KeyboardInterrupt:
        outcome.problem = "Interrupted. The results so far are kept; run again for a verdict."
        outcome.interrupted = True
    finally:
        gc.set_threshold(*pace)
    if runner:
        totals.commands = runner.commands_judged
        totals.crashes += runner.breakdowns
        _add_troubles(runner.troubles, outcome)
    outcome.log = outcome.log or session.log_tail()
    totals.seconds = round(time.perf_counter() - began, 3)
    return outcome


def _backend_info(runner: CaseRunner) -> BackendInfo:
    greeting = runner.greeting
    return BackendInfo(
        greeting.name,
        greeting.version,
        tuple(name for name in CAPABILITIES if name in greeting.capabilities),
        tuple(sorted(greeting.lacks)),
        dict(greeting.limits),
        runner.session.command,
        runner.session.address,
    )


def _finish_log(runner: CaseRunner) -> None:
    if runner.session.fail_on_log is None:
        return
    if logged := runner.troubles.first_match:
        runner.troubles.first_match = with_shortest_case(logged, runner)
    # A backend may hold its log in a buffer until it ends.
    runner.session.restart()
    runner.note_log(())


def _add_troubles(troubles: TimeoutsAndLogMatches, outcome: RunOutcome) -> None:
    outcome.totals.timeouts, outcome.totals.log_matches = troubles.timeouts, troubles.log_matches
    if troubles.first_match:
        outcome.incidents.insert(0, log_incident(troubles.first_match))
    if troubles.timeouts:
        outcome.notes.append(
            "A request took longer than --timeout, twice, and its commands were answered when sent apart. "
            "The backend is slow: a longer --timeout makes the run faster."
        )
