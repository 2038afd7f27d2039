"""The kit's side of the protocol, whatever carries the lines."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from typing import BinaryIO

from tickspec.backends.leak_probe import find_leak
from tickspec.backends.session import BreakdownError, Greeting
from tickspec.backends.wire.framing import Framing
from tickspec.backends.wire.greeting import read_greeting
from tickspec.backends.wire.replies import ProtocolError
from tickspec.errors import BackendError
from tickspec.protocol import Command, Outcome

# Small enough that the timeout means the same for a long case as for a short one.
_COMMANDS_A_REQUEST = 250


class NoReplyError(Exception):
    """The message goes on from "The backend"."""

    def __init__(self, what_it_did: str, *, hung: bool) -> None:
        super().__init__(what_it_did)
        self.hung = hung


class Conversation(ABC):
    """A `Session`. Subclasses start and end the backend, and carry one line each way."""

    def __init__(self, wire: BinaryIO | None) -> None:
        self._wire = wire
        self._greeting: Greeting | None = None
        self._is_open = self._is_used = False
        self._framing = Framing(wire)

    @abstractmethod
    def _open(self) -> None: ...

    @abstractmethod
    def _exchange(self, request: bytes, *, is_first: bool) -> bytes:
        """Raises `NoReplyError` or `ProtocolError`."""

    @abstractmethod
    def _end(self, *, gently: bool) -> str:
        """Gives the end of the backend's log."""

    def start(self) -> Greeting:
        if self._greeting is not None:
            return self._greeting
        greeting = self._greeting = self._greet()
        # A crash here is some rule's failure, and a scenario will meet it again.
        with suppress(BreakdownError):
            if leak := "state" in greeting.capabilities and find_leak(self):
                self._greeting = None
                raise BackendError(leak, self._abandon())
        return greeting

    def run_case(self, commands: Sequence[Command], *, stepwise: bool = False) -> list[Outcome]:
        resets = "reset" in self.start().capabilities
        if self._is_used and not resets:
            self.restart()
        if not self._is_open:
            self._greet()
        self._is_used = True
        sent = [{"op": "reset"}, *commands] if resets else commands
        size = 1 if stepwise else _COMMANDS_A_REQUEST
        outcomes: list[Outcome] = []
        try:
            for at in range(0, len(sent), size):
                outcomes += self._ask(sent[at : at + size])
        except NoReplyError as error:
            log = self._abandon()
            if resets and stepwise and not outcomes:
                raise BackendError(f"The backend {error} That was on `reset`.", log) from None
            raise BreakdownError(
                f"The backend {error}", hung=error.hung, outcomes=outcomes[resets:], log=log
            ) from None
        if resets and (failure := outcomes.pop(0).get("thrown")) is not None:
            message = f"`reset` failed with {failure}. Mend it, or stop declaring that capability."
            raise BackendError(message, self._abandon())
        return outcomes

    def restart(self) -> None:
        if self._is_open:
            self._is_open = False
            self._end(gently=True)

    def close(self) -> None:
        self.restart()

    def _abandon(self) -> str:
        self._is_open = False
        return self._end(gently=False)

    def _greet(self) -> Greeting:
        self._open()
        self._is_open, self._is_used, self._framing = True, False, Framing(self._wire)
        try:
            return read_greeting(self._ask([{"op": "hello"}])[0])
        except NoReplyError as error:
            raise BackendError(f"No answer to `hello`. The backend {error}", self._abandon()) from None
        except ProtocolError as error:
            raise BackendError(str(error), self._abandon()) from None

    def _ask(self, commands: Sequence[Command]) -> list[Outcome]:
        request = self._framing.request(commands)
        try:
            return self._framing.outcomes(self._exchange(request, is_first=not self._is_used), commands)
        except ProtocolError as error:
            raise BackendError(str(error), self._abandon()) from None
        except KeyboardInterrupt:
            self._abandon()
            raise
