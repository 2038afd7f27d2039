"""Holds a case to the invariants, one outcome after another."""

from collections.abc import Iterable, Set

from tickspec.invariants.calls import CannotJudgeError, TraceReader
from tickspec.invariants.fsm import FsmInvariants
from tickspec.invariants.state import StateInvariants
from tickspec.invariants.violation import BrokenInvariantError, Violation
from tickspec.protocol import Command, Outcome


class Monitor:
    """For one case. It judges nothing after a violation, or after something that is left open."""

    def __init__(self) -> None:
        self.position = 0
        self._reader = TraceReader()
        self._systems = FsmInvariants(), StateInvariants()
        self._has_stopped = False

    def observe(self, command: Command, outcome: Outcome) -> Violation | None:
        self.position += 1
        if self._has_stopped:
            return None
        try:
            performed = self._reader.read(command, outcome)
            for system in self._systems:
                system.observe(performed)
        except CannotJudgeError:
            self._has_stopped = True
        except BrokenInvariantError as error:
            self._has_stopped = True
            return error.as_violation(self.position - 1, outcome)
        return None


def first_violation(
    commands: Iterable[Command], outcomes: Iterable[Outcome], waived: Set[str] = frozenset()
) -> Violation | None:
    violation = next(filter(None, map(Monitor().observe, commands, outcomes)), None)
    return None if violation is None or violation.rule in waived else violation
