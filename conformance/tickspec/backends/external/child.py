"""An adapter's process. Threads serve its pipes, since Windows cannot wait on a pipe with a timeout."""

import os
import secrets
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event, Semaphore, Thread
from typing import IO

import psutil

from tickspec.backends.wire.replies import MOST_BYTES, ProtocolError

_REPLY_MARK = b'"outcomes"'
_CHUNK = 2**16
_LOG_BYTES = 4000
_LOG_LINES = 40
_POLL_SECONDS = 0.1


class Child:
    def __init__(self, command: Sequence[str]) -> None:
        # Every descendant inherits this, and can be found by it even after its parent has died.
        self._mark = f"TICKSPEC_ADAPTER_{secrets.token_hex(8).upper()}"
        self._older = set(psutil.pids())
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            command,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            bufsize=0,
            env={**os.environ, self._mark: "1"},
            start_new_session=True,
        )
        self.logged_bytes = 0
        self._log = self._unfinished_line = b""
        self._requests: SimpleQueue[bytes | None] = SimpleQueue()
        self._replies: SimpleQueue[bytes | ProtocolError | None] = SimpleQueue()
        self._may_reply = Semaphore(0)
        self._ended = Event()
        self._threads = [
            Thread(target=self._write, args=[self._process.stdin], daemon=True),
            Thread(target=self._read_output, args=[self._process.stdout], daemon=True),
            Thread(target=self._read_errors, args=[self._process.stderr], daemon=True),
        ]
        for thread in self._threads:
            thread.start()

    @property
    def status(self) -> int | None:
        return self._process.poll()

    @property
    def is_in_mid_line(self) -> bool:
        return bool(self._unfinished_line)

    def exchange(self, request: bytes, timeout: float) -> bytes | None:
        """None where the output has ended. Raises `TimeoutError`."""
        self._may_reply.release()
        self._requests.put(request + b"\n")
        deadline = time.monotonic() + timeout
        while True:
            # Its own children may keep the output open after it has died.
            status = self.status
            try:
                reply = self._replies.get(timeout=_POLL_SECONDS)
            except Empty:
                # A launcher may exit with 0, and leave the answers to a child.
                if not status and time.monotonic() < deadline:
                    continue
                if status is None:
                    raise TimeoutError from None
                return None
            if isinstance(reply, ProtocolError):
                raise reply
            return reply

    def finish(self, patience: float) -> bool:
        """End its input. Whether it then exits in time."""
        self._requests.put(None)
        # `Popen.wait` doubles its pauses, which adds up where each case has a process.
        deadline = time.monotonic() + patience
        while self.status is None and time.monotonic() < deadline:
            time.sleep(0.002)
        return self.status is not None

    def kill(self) -> str:
        """End it and all that it started, and give the end of its log."""
        descendants = self._descendants()
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        for process in descendants:
            with suppress(psutil.Error):
                process.kill()
        self._process.wait()
        self._ended.set()
        self._may_reply.release()
        self._requests.put(None)
        for thread in self._threads:
            thread.join(5 * _POLL_SECONDS)
        text = (self._log + self._unfinished_line)[-_LOG_BYTES:].decode(errors="replace")
        return "\n".join(text.replace("\r\n", "\n").strip().split("\n")[-_LOG_LINES:])

    def _descendants(self) -> list[psutil.Process]:
        found = []
        for pid in set(psutil.pids()) - self._older - {self._process.pid}:
            with suppress(psutil.Error):
                if self._mark in (process := psutil.Process(pid)).environ():
                    found.append(process)
        return found

    def _write(self, stream: IO[bytes]) -> None:
        # A closed input shows as a missing reply.
        with suppress(OSError), stream:
            while request := self._requests.get():
                unsent = memoryview(request)
                while unsent:
                    unsent = unsent[stream.write(unsent) :]

    def _read_errors(self, stream: IO[bytes]) -> None:
        with stream:
            while chunk := stream.read(_CHUNK):
                self._add_to_log(chunk)

    def _read_output(self, stream: IO[bytes]) -> None:
        line = bytearray()
        with stream:
            while chunk := stream.read(_CHUNK):
                end_of_line, newline, rest = chunk.partition(b"\n")
                line += end_of_line
                if len(line) > MOST_BYTES:
                    message = f"The backend wrote a line of over {MOST_BYTES >> 20} MiB to standard output."
                    self._replies.put(
                        ProtocolError(f"{message} End each line, and send only what is asked for.")
                    )
                    # Closing the pipe now would fill its log with complaints about that.
                    self._ended.wait()
                    return
                if newline:
                    whole_lines, newline, start_of_line = rest.rpartition(b"\n")
                    self._sort(bytes(line) + b"\n" + whole_lines + newline)
                    line = bytearray(start_of_line)
                self._unfinished_line = bytes(line[-200:])
        self._unfinished_line = b""
        self._sort(bytes(line))
        self._replies.put(None)

    def _sort(self, lines: bytes) -> None:
        if _REPLY_MARK not in lines:
            self._add_to_log(lines)
            return
        for line in filter(None, lines.split(b"\n")):
            if _REPLY_MARK not in line:
                self._add_to_log(line + b"\n")
            elif not self._ended.is_set():
                # One reply for each request, so that a flood of them waits in the pipe.
                self._may_reply.acquire()
                self._replies.put(line)

    def _add_to_log(self, text: bytes) -> None:
        self.logged_bytes += len(text)
        self._log = (self._log + text[-_LOG_BYTES:])[-_LOG_BYTES:]
