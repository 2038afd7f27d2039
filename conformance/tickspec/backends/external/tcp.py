"""Takes TCP connections that carry JSON Lines."""

import re
import socket
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Thread

from tickspec.backends.external.channel import Stream
from tickspec.backends.external.log import CHUNK

# Any web page can make a browser send a request here, with a reply of its own making as the body.
_HTTP_REQUEST = re.compile(rb"(GET|HEAD|POST|OPTIONS) /")
_POLL_SECONDS = 0.1


class TcpServer:
    def __init__(
        self, server: socket.socket, arrived: Callable[[Stream], None], refused: Callable[[str], None]
    ) -> None:
        self._server, self._arrived, self._refused = server, arrived, refused
        self._closed = Event()
        # Closing a socket does not wake `accept` on every system.
        server.settimeout(_POLL_SECONDS)
        self._thread = Thread(target=self._accept, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        with suppress(OSError):
            self._server.shutdown(socket.SHUT_RDWR)
        self._thread.join()
        self._server.close()

    def _accept(self) -> None:
        while not self._closed.is_set():
            with suppress(OSError):
                connection, _ = self._server.accept()
                connection.settimeout(None)
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                self._arrived(_TcpStream(connection, self._refused))


class _TcpStream:
    def __init__(self, connection: socket.socket, refused: Callable[[str], None]) -> None:
        self._socket, self._refused = connection, refused
        self._start = b""

    def read(self) -> bytes:
        chunk = self._socket.recv(CHUNK)
        self._start += chunk[: len(b"OPTIONS /") - len(self._start)]
        if _HTTP_REQUEST.match(self._start):
            self._refused("An HTTP request was refused. For a page or a WebSocket, listen on ws:// instead.")
            return b""
        return chunk

    def write(self, line: bytes) -> None:
        self._socket.sendall(line + b"\n")

    def end_writing(self) -> None:
        self._socket.shutdown(socket.SHUT_WR)

    def close(self) -> None:
        with self._socket:
            self._socket.shutdown(socket.SHUT_RDWR)
