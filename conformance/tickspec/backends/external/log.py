"""An adapter's log: its end, and the lines that match `--fail-on-log`."""

import os
import re
import secrets
import time
from threading import Lock, Semaphore, Thread

from tickspec.backends.session import LogMatches

CHUNK = 2**16
_TAIL_BYTES = 4000
_TAIL_LINES = 40
_LONGEST_MATCH_KEPT = 500
_PATIENCE = 2.0
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


class Log:
    """Any thread may add to it."""

    def __init__(self, pattern: str | None) -> None:
        self.size = 0
        self._pattern = re.compile(pattern) if pattern else None
        self._tail = b""
        self._matches = LogMatches()
        self._lock = Lock()

    def add(self, lines: bytes) -> None:
        matches = self._matches_in(lines)
        with self._lock:
            self.size += len(lines)
            self._tail = (self._tail + lines[-_TAIL_BYTES:])[-_TAIL_BYTES:]
            self._matches += matches

    def tail(self) -> str:
        text = self._tail.decode(errors="replace").replace("\r\n", "\n")
        return "\n".join(text.strip().split("\n")[-_TAIL_LINES:])

    def take_matches(self) -> LogMatches:
        with self._lock:
            matches, self._matches = self._matches, LogMatches()
        return matches

    def _matches_in(self, lines: bytes) -> LogMatches:
        if not self._pattern:
            return LogMatches()
        # Engines colour their errors, and users write the pattern for the text that they see.
        text = _COLOUR.sub("", lines.decode(errors="replace"))
        found = [line for line in text.splitlines() if line and self._pattern.search(line)]
        return LogMatches(len(found), [line[:_LONGEST_MATCH_KEPT] for line in found])


class LogPipe:
    """A pipe that a process writes its log to.

    A reply takes another way, and may be read before lines that were written earlier. So the kit keeps the
    writing end too: once a marker that it writes has come through, so has everything before it.
    """

    def __init__(self, log: Log) -> None:
        self._log = log
        self._marker = secrets.token_hex(16).encode() + b"\n"
        self._markers_read = Semaphore(0)
        reading, writing = os.pipe()
        self.writing_end = os.fdopen(writing, "wb", buffering=0)
        self._reader = Thread(target=self._read, args=[reading], daemon=True)
        self._reader.start()

    def catch_up(self) -> None:
        if not self.writing_end.closed:
            # The process may have made the pipe one that does not block, as Node does, and filled it.
            while not self.writing_end.write(self._marker):
                time.sleep(0.001)
            self._markers_read.acquire()

    def close(self) -> None:
        self.writing_end.close()
        self._reader.join(_PATIENCE)

    def _read(self, descriptor: int) -> None:
        unfinished = b""
        with os.fdopen(descriptor, "rb", buffering=0) as stream:
            while chunk := stream.read(CHUNK):
                parts = (unfinished + chunk).split(self._marker)
                text = b"".join(parts)
                end = text.rfind(b"\n") + 1
                if len(text) - end > CHUNK:
                    # An endless line is taken in pieces. What is kept back may be the start of a marker.
                    end = len(text) - len(self._marker)
                self._log.add(text[:end])
                unfinished = text[end:]
                for _ in parts[1:]:
                    self._markers_read.release()
        self._log.add(unfinished)
