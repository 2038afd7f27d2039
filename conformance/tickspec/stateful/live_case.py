"""A case that grows while a backend runs it."""

from tickspec.backends.case_runner import Attempt
from tickspec.backends.session import BreakdownError, Session
from tickspec.diagnose.finding import CaseChecker, Finding
from tickspec.model.base import AllowedBehaviour, Model
from tickspec.model.case_builder import CaseBuilder
from tickspec.protocol import Outcome


class LiveCase:
    def __init__(self, session: Session, model: type[Model], allowed: AllowedBehaviour) -> None:
        self.builder = CaseBuilder(model, allowed, may_close=False)
        self.outcomes: list[Outcome] = []
        self.breakdown: BreakdownError | None = None
        self.waived = allowed.failed
        self._session = session
        self._checker = CaseChecker(self.waived)
        session.begin_case()

    @property
    def follows_the_model(self) -> bool:
        return self._checker.follows_the_model and not self.breakdown

    def run(self) -> Finding | None:
        """Send what the builder has accepted since the last time, and judge what comes of it."""
        unsent = self.builder.commands[len(self.outcomes) :]
        if self.breakdown or not unsent:
            return None
        try:
            self.outcomes += self._session.send(unsent)
        except BreakdownError as breakdown:
            self.breakdown = breakdown
        return self._checker.examine(self.builder, Attempt(self.outcomes, self.breakdown))

    def as_run(self) -> tuple[CaseBuilder[Model], Attempt]:
        return self.builder, Attempt(self.outcomes, self.breakdown)

    def waive(self, rule: str) -> Finding | None:
        """Judge the case again, with one more rule passed over."""
        self.waived |= {rule}
        self._checker = CaseChecker(self.waived)
        return self._checker.examine(self.builder, Attempt(self.outcomes))

    def locate_breakdown(self) -> Finding | None:
        """Run it again a command at a time. None where it then passes."""
        try:
            attempt = Attempt(self._session.run_case(self.builder.commands, stepwise=True))
        except BreakdownError as breakdown:
            attempt = Attempt(breakdown.outcomes, breakdown)
        return CaseChecker(self.waived).examine(self.builder, attempt)
