"""The kit's side of the protocol, whatever carries the lines."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from typing import BinaryIO

import msgspec

from tickspec.backends.session import BreakdownError, Greeting
from tickspec.backends.wire import ProtocolError, read_greeting, read_reply
from tickspec.errors import BackendError
from tickspec.protocol import Command, Outcome

# Small enough that the timeout means the same for a long case as for a short one.
_COMMANDS_A_REQUEST = 250

_DEFINE: Command = {"op": "define", "state": "Probe", "variants": ["before", "after"]}
_LEAVE_TRACES: list[Command] = [
    _DEFINE,
    {"op": "hook", "hook": "leftover"},
    {
        "op": "subscribe",
        "state": "Probe",
        "variant": "after",
        "edge": "enter",
        "hook": "leftover",
        "handle": "h",
    },
]
_LOOK_FOR_TRACES: list[Command] = [
    _DEFINE,
    {"op": "world", "world": "w"},
    {"op": "install", "world": "w", "handle": "h"},
    {"op": "request", "world": "w", "state": "Probe", "variant": "after"},
    {"op": "frame", "world": "w"},
]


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
        self._last_id = 0

    @abstractmethod
    def _open(self) -> None: ...

    @abstractmethod
    def _exchange(self, request: bytes, *, is_first: bool) -> bytes:
        """Raises `NoReplyError` or `ProtocolError`."""

    @abstractmethod
    def _end(self, *, gently: bool) -> str:
        """Gives the end of the backend's log."""

    def start(self) -> Greeting:
        if self._greeting is None:
            self._greeting = self._greet()
            if "state" in self._greeting.capabilities:
                # A crash here is some rule's failure, and a scenario will meet it again.
                with suppress(BreakdownError):
                    self._require_clean_slates()
        return self._greeting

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
        self._is_open, self._is_used, self._last_id = True, False, 0
        try:
            return read_greeting(self._ask([{"op": "hello"}])[0])
        except NoReplyError as error:
            raise BackendError(f"No answer to `hello`. The backend {error}", self._abandon()) from None
        except ProtocolError as error:
            raise BackendError(str(error), self._abandon()) from None

    def _ask(self, commands: Sequence[Command]) -> list[Outcome]:
        self._last_id += 1
        request = msgspec.json.encode({"id": self._last_id, "commands": commands})
        self._record(request)
        try:
            reply = self._exchange(request, is_first=self._last_id == 1)
            self._record(reply)
            return read_reply(reply, self._last_id, commands)
        except ProtocolError as error:
            raise BackendError(str(error), self._abandon()) from None
        except KeyboardInterrupt:
            self._abandon()
            raise

    def _record(self, line: bytes) -> None:
        if self._wire:
            try:
                self._wire.write(line.strip() + b"\n")
            except OSError as error:
                raise BackendError(
                    f"Cannot write the wire log: {error.strerror}. Give another path."
                ) from None

    def _require_clean_slates(self) -> None:
        """A backend that remembers would fail nearly every rule, and none of them would be the cause."""
        first, second = self.run_case(_LEAVE_TRACES), self.run_case(_LOOK_FOR_TRACES)
        if first[0].get("thrown") is None and second[0].get("thrown") is not None:
            leftover = "a token of one case was still defined in the next"
        elif any(entry and entry.get("hook") == "leftover" for entry in second[-1].get("trace") or ()):
            leftover = "a callback of one case was called in the next"
        else:
            return
        if "reset" in self.start().capabilities:
            cause = f"`reset` does not reset: {leftover}. Make it forget all tokens, callbacks and names"
            message = f"{cause}, or stop declaring it: each case then gets a new process."
        else:
            cause = f"The backend does not start afresh: {leftover}"
            message = f"{cause}. Implement `reset`, or give it a process of its own (no --in-process)."
        self._greeting = None
        raise BackendError(message, self._abandon())
