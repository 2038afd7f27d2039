"""What the kit asks of a running backend."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from tickspec.protocol import Command, Outcome

_MATCHES_KEPT = 20


@dataclass(frozen=True)
class Greeting:
    name: str
    version: str
    capabilities: frozenset[str]
    """Only those that the kit knows."""
    warnings: tuple[str, ...] = ()
    lacks: frozenset[str] = frozenset()
    """The commands of a declared system that must not be sent."""
    limits: Mapping[str, int] = field(default_factory=dict, hash=False)
    """Only those below the sizes that the kit tries."""


@dataclass
class LogMatches:
    """Lines of the log that match `--fail-on-log`. False where there are none."""

    count: int = 0
    lines: list[str] = field(default_factory=list)
    """The first few."""

    def __bool__(self) -> bool:
        return self.count > 0

    def __add__(self, later: "LogMatches") -> "LogMatches":
        return LogMatches(self.count + later.count, (self.lines + later.lines)[:_MATCHES_KEPT])


class BreakdownError(Exception):
    """The backend crashed or stopped answering in the middle of a case. The next case starts it anew."""

    def __init__(self, message: str, *, hung: bool, outcomes: list[Outcome], log: str) -> None:
        super().__init__(message)
        self.hung = hung
        self.outcomes = outcomes
        self.log = log


class Session(Protocol):
    """Any method raises `BackendError` where the backend cannot be run or breaks the protocol."""

    command: tuple[str, ...]
    """The program that the kit starts, if it starts one."""
    address: str
    """What `--listen` was given, or nothing."""
    fail_on_log: str | None

    @property
    def can_start_process(self) -> bool:
        """If not, `restart` gives only a new object or a new connection."""

    def start(self) -> Greeting:
        """Greet the backend, and make sure that a declared `reset` resets."""

    def run_case(self, commands: Sequence[Command], *, stepwise: bool = False) -> list[Outcome]:
        """Run the commands from a clean slate, and give one outcome for each.

        With `stepwise`, each has a request of its own, so a `BreakdownError` has the outcomes of all
        the commands before the one at fault.
        """

    def run_cases(self, cases: Sequence[Sequence[Command]]) -> list[list[Outcome]]:
        """Run each from a clean slate, in as few requests as can be.

        A `BreakdownError` has no outcomes. Run the cases one by one to find the one at fault.
        """

    def begin_case(self) -> None:
        """Have the next `send` start from a clean slate."""

    def send(self, commands: Sequence[Command]) -> list[Outcome]:
        """Go on with the case that was begun. A `BreakdownError` ends that case."""

    def log_tail(self) -> str:
        """The end of the log of the running process or connection, or else of the last one."""

    def take_log_matches(self) -> LogMatches:
        """What has matched `fail_on_log` since the last call, all lines before the last reply included."""

    def restart(self) -> None:
        """Have the next case run in a new process, or failing that on a new connection or object."""

    def close(self) -> None:
        """End the backend, and whatever it started. It may be called twice."""
