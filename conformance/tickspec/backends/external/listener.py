"""Listens on an address, and keeps the connections that are not the adapter's out of its way."""

import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from threading import Lock
from typing import Protocol

from tickspec.backends.external.address import Address
from tickspec.backends.external.channel import Stream
from tickspec.backends.external.tcp import TcpServer

_MOST_WAITING = 64


class _Server(Protocol):
    def close(self) -> None: ...


class Listener:
    """A connection that nobody takes stays open and unanswered. Closed, it would only dial again."""

    def __init__(self, address: Address, refused: Callable[[str], None]) -> None:
        """`refused` is told why a connection was turned away, from any thread."""
        self._waiting: deque[tuple[float, Stream]] = deque()
        self._is_closed = False
        self._lock = Lock()
        server, self.address = address.bind()
        self._server: _Server
        if address.scheme == "ws":
            # The library takes a while to import, and most runs do not need it.
            from tickspec.backends.external.websocket import WebSocketServer

            self._server = WebSocketServer(server, self._add, refused)
        else:
            self._server = TcpServer(server, self._add, refused)

    def take(self, since: float) -> list[Stream]:
        """The connections that came at or after this `time.monotonic`. The caller closes them."""
        taken = []
        with self._lock:
            while self._waiting and self._waiting[-1][0] >= since:
                taken.append(self._waiting.pop()[1])
        return taken

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._trim(0)
        self._server.close()

    def _add(self, stream: Stream) -> None:
        with self._lock:
            self._waiting.append((time.monotonic(), stream))
            self._trim(0 if self._is_closed else _MOST_WAITING)

    def _trim(self, most: int) -> None:
        while len(self._waiting) > most:
            with suppress(OSError):
                self._waiting.popleft()[1].close()
