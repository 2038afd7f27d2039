"""A case that runs on the backend as its steps come."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby
from typing import Any, NoReturn

import msgspec
import pytest

from tickspec.backends.session import BreakdownError, Session
from tickspec.check.report import Failure, Options
from tickspec.invariants import Monitor
from tickspec.judge import matches
from tickspec.protocol import Command, Outcome
from tickspec.spec.catalogue import load_rules
from tickspec.spec.compiling import StepCompiler
from tickspec.spec.document import ASPECTS, Aspect, PlannedCommand, Step
from tickspec.spec.printing import scenario_as_gherkin
from tickspec.spec.steps.kinds import step_kind
from tickspec.spec.steps.text import StepError
from tickspec.suite.progress import ScenarioPosition
from tickspec.suite.verdicts import end_test, kit_errors_explained, skip_unless_supported

# Small enough that the timeout means the same for a step of many frames as for any other.
_COMMANDS_A_REQUEST = 250


class RunningCase:
    """The fixture `tickspec_case`. It compiles steps as `tickspec check` does, and has the same judge.

    A fact or a claim is judged at once. That an action succeeds is judged when no claim can follow it.
    """

    def __init__(self, session: Session, options: Options, progress: ScenarioPosition) -> None:
        self._session, self._options, self._progress = session, options, progress
        self._compiler = StepCompiler()
        self._plan = self._compiler.plan
        self._outcomes: list[Outcome] = []
        self._unjudged: list[tuple[int, Aspect]] = []
        self._left_to_the_caller: set[int] = set()
        self._monitor = Monitor()
        self._has_begun = False
        self._known_to_be_supported = 0
        self._unusable: tuple[Step, StepError] | None = None

    def step(self, text: str, docstring: str | None = None) -> None:
        """Run one step of the vocabulary, written without its keyword. The test fails if it is wrong."""
        with self._explaining():
            step = self._begin_step(text, docstring)
            self._compiler.take(step)
            self._progress.taken.append((text, docstring))
            kind = step_kind(text)
            if kind == "result" or kind == "calls":
                self._send_planned()
                self._unjudged += [(at, kind) for at in self._subject()]
            self._run(waiting=ASPECTS)

    def send(self, op: str, /, **arguments: Any) -> Outcome:
        """Send one command of the protocol, and give its outcome, which is the caller's to judge.

        What a step may leave out may be left out here. Unless it only reads, a claim may follow it.
        """
        with self._explaining():
            self._compiler.take_command(self._begin_step(f"{op} is sent", None), {"op": op, **arguments})
            self._left_to_the_caller.add(len(self._plan) - 1)
            self._run(waiting=ASPECTS)
            return self._outcomes[-1]

    def end_step(self) -> None:
        """After each step of a scenario: judge what no step to come can say more about."""
        if self._progress.is_at_last_step:
            self.finish()
        elif not (self._compiler.is_defining and self._progress.definition_may_go_on()):
            self._compiler.is_defining = False
            with self._explaining():
                self._run(waiting=self._progress.claims_to_come())

    def finish(self) -> None:
        """Judge all that is left."""
        with self._explaining():
            self._compiler.is_defining = False
            self._compiler.check_scripts()
            self._run(waiting=())

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            with kit_errors_explained():
                yield
        except StepError as error:
            raise pytest.fail.Exception(f"{self._place(self._compiler.step)}{error}", pytrace=False) from None

    def _place(self, step: Step) -> str:
        scenario = self._progress.scenario
        return f"{scenario.path}:{step.line}: " if scenario and step.line else ""

    def _begin_step(self, text: str, doc_string: str | None) -> Step:
        if not self._has_begun:
            self._has_begun = True
            self._look_over_scenario()
            self._session.start()
            self._session.begin_case()
        step = replace(self._progress.step or Step("", text, 0), text=text, doc_string=doc_string)
        if self._unusable and self._unusable[0] == step:
            self._compiler.step, error = self._unusable
            raise error
        return step

    def _look_over_scenario(self) -> None:
        """One that is wholly in the vocabulary is skipped before it starts, as `tickspec check` skips it."""
        scenario, ahead = self._progress.scenario, StepCompiler()
        if scenario is None or not all(step_kind(step.text) for step in scenario.steps):
            return
        try:
            ahead.take_all(scenario.steps)
        except StepError as error:
            # A script's misspelt name would otherwise show as the backend's failure.
            self._unusable = ahead.step, error
        else:
            self._require_support(ahead.plan)

    def _require_support(self, plan: list[PlannedCommand]) -> None:
        if len(plan) > self._known_to_be_supported:
            skip_unless_supported(self._session, [each.command for each in plan])
            self._known_to_be_supported = len(plan)

    def _subject(self) -> list[int]:
        """The places of the latest action's commands, of those that have been sent."""
        subject = set(map(id, self._compiler.subject))
        return [at for at in range(len(self._outcomes)) if id(self._plan[at]) in subject]

    def _run(self, waiting: Collection[Aspect]) -> None:
        """`waiting` has the aspects of the latest action that a later step may yet claim."""
        self._judge(waiting)
        self._send_planned()
        self._judge(waiting)
        self._hold_to_invariants()

    def _hold_to_invariants(self) -> None:
        """Where the steps allow several answers, those of a scenario's own rule must still fit together."""
        rule = self._progress.scenario and self._progress.scenario.rule
        while rule and (at := self._monitor.position) < len(self._outcomes):
            planned, got = self._plan[at], self._outcomes[at]
            violation = self._monitor.observe(planned.command, got)
            if violation and violation.rule == rule:
                self._fail(at, planned.step, violation.expected, got, why=violation.explanation)

    def _send_planned(self) -> None:
        ready = self._plan[: len(self._plan) - self._compiler.is_defining]
        self._require_support(ready)
        while (first := len(self._outcomes)) < len(ready):
            # One request holds one step's commands, so that a crash is charged to that step.
            _, of_one_step = next(groupby(ready[first : first + _COMMANDS_A_REQUEST], lambda each: each.step))
            commands = [each.command for each in of_one_step]
            try:
                self._outcomes += self._session.send(commands)
            except BreakdownError as error:
                self._fail(
                    first, ready[first].step, ready[first].expected, {"breakdown": str(error)}, error.log
                )
            for at, command in enumerate(commands, first):
                if at not in self._left_to_the_caller:
                    _skip_without_counts(command, self._outcomes[at])
                    self._unjudged += [(at, aspect) for aspect in ASPECTS]

    def _judge(self, waiting: Collection[Aspect]) -> None:
        subject, unjudged = set(self._subject()), dict.fromkeys(self._unjudged)
        self._unjudged = []
        for at, aspect in unjudged:
            planned, got = self._plan[at], self._outcomes[at]
            if at in subject and aspect in waiting and aspect not in planned.claims:
                self._unjudged.append((at, aspect))
            elif not planned.holds(aspect, got, self._outcomes):
                # A result that a later step may yet claim is not shown as a difference.
                is_open = (at, "result") in self._unjudged
                expected = (
                    {**got, "trace": planned.expected.get("trace", [])} if is_open else planned.expected
                )
                self._fail(at, planned.step_for(aspect), expected, got)

    def _fail(
        self, at: int, step: Step, expected: dict[str, Any], got: Outcome, log: str = "", why: str = ""
    ) -> NoReturn:
        scenario, written = self._progress.scenario, ""
        rule = load_rules().get(scenario.rule or "") if scenario else None
        if scenario:
            written = next((each.text for each in scenario.steps if each.line == step.line), "")
        words = f"{written} ({step.text})" if written not in ("", step.text) else step.text
        failure = Failure(
            rule=rule.id if rule else "",
            commands=[each.command for each in self._plan[: at + 1]],
            at=at,
            expected=msgspec.to_builtins(expected),
            got=got,
            gherkin=scenario_as_gherkin(scenario, rule) if scenario else "",
            step=f"{step.keyword} {words}".strip(),
            earlier=self._outcomes[:at],
            log=log,
        )
        place = self._place(step)
        end_test([failure], self._options, place and place + (why or "the step that failed"))


def _skip_without_counts(command: Command, outcome: Outcome) -> None:
    """Counts that are all null always agree, and that proves nothing."""
    if command["op"] == "footprint" and matches({"value": None}, outcome):
        pytest.skip("the host gives none of the counts")
