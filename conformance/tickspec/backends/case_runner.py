"""Runs cases on a backend, and copes with one that crashes, hangs or remembers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tickspec.backends.session import BreakdownError, Session
from tickspec.errors import BackendError
from tickspec.protocol import Command, Outcome

_MOST_IN_A_ROW = 3
_MOST_HANGS = 12
_CONFIRMATIONS = 3
_SHORT_CASE = 60


@dataclass(frozen=True, slots=True)
class Attempt:
    outcomes: list[Outcome]
    """After a breakdown, those of the commands before the one at fault."""
    breakdown: BreakdownError | None = None

    def got(self, at: int) -> Outcome:
        return self.outcomes[at] if at < len(self.outcomes) else {"breakdown": str(self.breakdown)}


class CaseRunner:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.greeting = session.start()
        self.commands_judged = 0
        self.hangs = 0
        self.leaks = False
        """Whether a case has failed after a `reset` that does not fail in a new process."""
        self._in_a_row = 0

    @property
    def isolated(self) -> bool:
        """Whether each case has a process of its own."""
        return self.leaks or "reset" not in self.greeting.capabilities

    def run(self, commands: Sequence[Command]) -> Attempt:
        """Run a case that counts: in the totals, and towards giving up."""
        if self._in_a_row >= _MOST_IN_A_ROW or self.hangs >= _MOST_HANGS:
            how_often = (
                f"{_MOST_IN_A_ROW} cases in a row" if self._in_a_row >= _MOST_IN_A_ROW else "many cases"
            )
            raise BackendError(
                f"The backend crashed or stopped answering in {how_often}, so the run gave up. "
                "Mend the first of those failures and run again."
            )
        attempt = self.attempt(commands)
        self.commands_judged += len(attempt.outcomes)
        self._in_a_row = self._in_a_row + 1 if attempt.breakdown else 0
        return attempt

    def attempt(self, commands: Sequence[Command]) -> Attempt:
        # Finding the command at fault would cost a second timeout, and short cases are cheap to step through.
        if self.hangs and len(commands) <= _SHORT_CASE:
            return self._send(commands, stepwise=True)
        whole = self._send(commands, stepwise=False)
        if whole.breakdown is None:
            return whole
        stepwise = self._send(commands, stepwise=True)
        if whole.breakdown.hung and stepwise.breakdown is None:
            # Only slow, perhaps through no fault of its own. Single commands stay well within the timeout.
            return stepwise
        return stepwise if stepwise.breakdown else whole

    def _send(self, commands: Sequence[Command], *, stepwise: bool) -> Attempt:
        if self.leaks:
            self._session.restart()
        try:
            return Attempt(self._session.run_case(commands, stepwise=stepwise))
        except BreakdownError as breakdown:
            self.hangs += breakdown.hung
            return Attempt(breakdown.outcomes[: len(commands) - 1], breakdown)

    def confirm(self, commands: Sequence[Command], fails: Callable[[Attempt], bool]) -> bool:
        """Whether the case fails in a new process too. If not, every later case gets one."""
        if self.isolated:
            return True
        # More than once, for a fault that follows a hash order.
        for _ in range(_CONFIRMATIONS):
            self._session.restart()
            if fails(self.attempt(commands)):
                return True
        self.leaks = True
        return False
