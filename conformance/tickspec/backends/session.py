"""What the kit asks of a running backend."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from tickspec.protocol import Command, Outcome


@dataclass(frozen=True)
class Greeting:
    name: str
    version: str
    capabilities: frozenset[str]
    """Only those that the kit knows."""
    warnings: tuple[str, ...] = ()


class BreakdownError(Exception):
    """The backend crashed or stopped answering in the middle of a case. The next case starts it anew."""

    def __init__(self, message: str, *, hung: bool, outcomes: list[Outcome], log: str) -> None:
        super().__init__(message)
        self.hung = hung
        self.outcomes = outcomes
        self.log = log


class Session(Protocol):
    """Any method raises `BackendError` where the backend cannot be run or breaks the protocol."""

    def start(self) -> Greeting:
        """Greet the backend, and make sure that a declared `reset` resets."""

    def run_case(self, commands: Sequence[Command], *, stepwise: bool = False) -> list[Outcome]:
        """Run the commands from a clean slate, and give one outcome for each.

        With `stepwise`, each has a request of its own, so a `BreakdownError` has the outcomes of all
        the commands before the one at fault.
        """

    def restart(self) -> None:
        """Have the next case run in a new process, or on a new object where the backend is in this one."""

    def close(self) -> None:
        """End the backend, and whatever it started."""
