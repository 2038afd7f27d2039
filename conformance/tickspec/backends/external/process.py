"""A backend in a process of its own, speaking JSON Lines."""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from typing import BinaryIO

from tickspec.backends.conversation import Conversation, NoReplyError
from tickspec.backends.external.child import Child
from tickspec.backends.session import Greeting
from tickspec.errors import BackendError

DEFAULT_TIMEOUT = 5.0
# The first answer also waits for a compiler or a virtual machine.
_START_UP_TIMEOUTS = 5
_FLOOD_BYTES = 2**20


class ProcessSession(Conversation):
    def __init__(
        self, command: Sequence[str], timeout: float = DEFAULT_TIMEOUT, wire: BinaryIO | None = None
    ) -> None:
        super().__init__(wire)
        self._command, self._timeout = command, timeout
        self._child: Child
        self._exits_by_itself = True
        self._spare: Child | None = None
        self._runs_two_at_once = True

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._drop_spare()

    @property
    def _starts_in_pairs(self) -> bool:
        """Without `reset`, a run mostly waits for processes to start, and two start as fast as one."""
        return bool(self._runs_two_at_once and self._greeting and "reset" not in self._greeting.capabilities)

    def _greet(self) -> Greeting:
        if self._starts_in_pairs:
            with suppress(BackendError):
                return super()._greet()
            # It may hold a lock or a port.
            self._runs_two_at_once = False
            self._drop_spare()
        return super()._greet()

    def _drop_spare(self) -> None:
        spare, self._spare = self._spare, None
        if spare:
            self._stop(spare, gently=True)

    def _open(self) -> None:
        if self._spare:
            self._child, self._spare = self._spare, None
        else:
            self._child = self._launch()
            self._spare = self._launch() if self._starts_in_pairs else None

    def _launch(self) -> Child:
        program, *arguments = self._command
        try:
            # On Windows, only `which` finds the likes of `npx.cmd`.
            return Child([shutil.which(program) or program, *arguments])
        except OSError as error:
            raise BackendError(
                f"Cannot run {program!r}: {error.strerror}. After `--`, give an installed program and then "
                "its arguments as separate words, as in `-- node adapter.js`."
            ) from None

    def _exchange(self, request: bytes, *, is_first: bool) -> bytes:
        child, timeout = self._child, self._timeout * (_START_UP_TIMEOUTS if is_first else 1)
        logged_before = child.logged_bytes
        try:
            reply = child.exchange(request, timeout)
        except TimeoutError:
            if child.logged_bytes - logged_before > _FLOOD_BYTES:
                advice = "It floods its log instead: look for an endless loop that prints."
            elif child.is_in_mid_line:
                advice = "It has begun a line and not ended it. Write a newline after each reply, and flush."
            else:
                advice = (
                    'Flush standard output after each reply, which is one line with the key "outcomes". '
                    "Read one line at a time, since the input stays open. "
                    "If it does both, look for an endless loop, or raise --timeout."
                )
            raise NoReplyError(f"gave no answer within {timeout:g} s. {advice}", hung=True) from None
        if reply is None:
            child.finish(patience=0.5)
            raise NoReplyError(f"{_how_it_ended(child.status)} before it answered. {_AFTER_EXIT}", hung=False)
        return reply

    def _end(self, *, gently: bool) -> str:
        return self._stop(self._child, gently=gently)

    def _stop(self, child: Child, *, gently: bool) -> str:
        try:
            # A coverage tool writes its data at exit. One that lingers is not waited for again.
            if gently and self._exits_by_itself:
                self._exits_by_itself = child.finish(patience=self._timeout)
        finally:
            log = child.kill()
        return log


_AFTER_EXIT = "Look in its log for the cause: it must answer every request until its input ends."


def _how_it_ended(status: int | None) -> str:
    if status is None:
        return "closed its standard output"
    return f"crashed with signal {-status}" if status < 0 else f"exited with status {status}"
