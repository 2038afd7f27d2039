"""What both machines share: a live backend, the model beside it, and the comparison of the two."""

import atexit
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any, ClassVar, Generic, TypeVar, cast
from weakref import WeakKeyDictionary

import msgspec
from hypothesis import currently_in_test_context, event
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule

from tickspec.backends.connect import SessionPool
from tickspec.backends.session import Session
from tickspec.diagnose.finding import Finding
from tickspec.errors import BackendError, KitError
from tickspec.model.base import AllowedBehaviour, Model
from tickspec.protocol import Command, Outcome
from tickspec.protocol.commands import AnyCommand
from tickspec.stateful.live_case import LiveCase
from tickspec.stateful.violation import rule_violation
from tickspec.systems import SYSTEMS

M = TypeVar("M", bound=Model)

# Hypothesis makes a machine for each example, and starting a program takes longer than an example does.
_POOL = SessionPool()
atexit.register(_POOL.close)
_AVOIDED: "WeakKeyDictionary[Session, dict[str, frozenset[str]]]" = WeakKeyDictionary()


class ConformanceMachine(RuleBasedStateMachine, Generic[M]):
    """Each command goes to the backend and to the model, and the two outcomes are compared at once.

    The rules only say what to try. What must come of it is the model's business, which also refuses
    whatever the specification leaves open.
    """

    backend: ClassVar[Any] = None
    """A command as a list, a Python backend, a function that makes one, or a `Listen`."""
    strict: ClassVar[bool] = False
    """Whether a broken SHOULD fails too. If not, it is counted as an event."""
    system: ClassVar[str]
    opening_probe: ClassVar[Sequence[Command]] = ()
    """Tried once. Examples keep clear of a SHOULD that it breaks, since nothing after it can be predicted."""

    def __init__(self) -> None:
        super().__init__()
        self._events: set[str] = set()
        with ExitStack() as stack:
            self.case = self.open_case(stack)
            self._closing = stack.pop_all()
        self.new_name, self.script = self.case.builder.new_name, self.case.builder.script
        self._offered_situations = self.model.allowed.situations
        self.model.allowed = replace(self.model.allowed, situations=frozenset())

    @property
    def model(self) -> M:
        """What the backend should hold by now."""
        return cast(M, self.case.builder.model)

    def declares(self, capability: str) -> bool:
        return capability in self.model.allowed.capabilities

    def enters_situations(self) -> bool:
        return bool(self.model.allowed.situations)

    def is_short(self) -> bool:
        """A step that reaches a size costs hundreds of commands, so an example has few of them."""
        return len(self.case.outcomes) < 500

    @precondition(lambda self: not self.enters_situations())
    @rule()
    def allow_the_situations_of_shoulds(self) -> None:
        """Until this, a difference from the model can only break a MUST, or a SHOULD about a detail.

        After it, a backend may take another reading, and is then held to what every reading agrees on.
        """
        self.model.allowed = replace(self.model.allowed, situations=self._offered_situations)

    # Sending

    def send(self, op: str, **arguments: Any) -> Outcome | None:
        """Send one command of the protocol, compare its outcome with the model's, and give that outcome.

        Gives None, and sends nothing, where the specification leaves the command open at this point.
        """
        try:
            msgspec.convert({"op": op, **arguments}, AnyCommand)
        except msgspec.ValidationError as error:
            raise ValueError(f"That is no command: {error}. See docs/protocol.md for `{op}`.") from None
        is_accepted = self.queue(op, **arguments)
        self.flush()
        if not is_accepted:
            self._events.add(f"left open, and not sent: {op}")
        return self.case.outcomes[-1] if is_accepted and not self.case.breakdown else None

    def queue(self, op: str, **arguments: Any) -> bool:
        """As `send`, but the command travels with the next one. Whether the model has accepted it."""
        return self.case.builder.send_clearing_hooks({"op": op, **arguments})

    def flush(self) -> None:
        """Send and compare what is queued."""
        if finding := self.case.run():
            self.handle(finding)

    # One example, from its backend to its verdict

    def open_case(self, closing: ExitStack) -> LiveCase:
        backend, description = type(self).backend, SYSTEMS[self.system]
        if backend is None:
            raise KitError(
                f"{type(self).__name__} has no backend. Subclass it, and set `backend` there, as in "
                '`backend = ["node", "adapter.js"]`.'
            )
        session = backend if hasattr(backend, "begin_case") else closing.enter_context(_POOL.session(backend))
        greeting = session.start()
        if self.system not in greeting.capabilities:
            raise KitError(
                f"The backend does not declare `{self.system}`, so this machine can check nothing."
            )
        situations = frozenset(description.model.SITUATIONS)
        allowed = AllowedBehaviour(
            greeting.capabilities, frozenset(), situations, greeting.lacks, greeting.limits
        )
        if not self.strict:
            avoided = _AVOIDED.setdefault(session, {})
            if self.system not in avoided:
                avoided[self.system] = self._probe(LiveCase(session, description.model, allowed))
            allowed = replace(allowed, failed=avoided[self.system])
        return LiveCase(session, description.model, allowed)

    def _probe(self, case: LiveCase) -> frozenset[str]:
        for command in self.opening_probe:
            case.builder.send(command)
        finding = case.run()
        return frozenset([finding.detail] if finding and finding.detail else ())

    def handle(self, first: Finding) -> None:
        finding = self.case.locate_breakdown() if self.case.breakdown else first
        if finding is None:
            raise BackendError(f"{self.case.breakdown} That did not happen again, so no rule is blamed.")
        while finding:
            broken = finding.rule(SYSTEMS[self.system].blame)
            if finding.breaks_a_must or self.strict:
                raise rule_violation(finding, broken)
            finding = self.case.waive(broken)

    def teardown(self) -> None:
        self._closing.close()
        if currently_in_test_context():
            compared = self.case.builder.predictions[: len(self.case.outcomes)]
            met = set[str]().union(*(each.rules for each in compared), *(each.details for each in compared))
            advisories = {f"advisory: {rule}" for rule in self.case.waived}
            for name in sorted(met | advisories | self._events):
                event(name)
