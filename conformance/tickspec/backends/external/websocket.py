"""Takes WebSocket connections, on which each message is a request, a reply or log."""

import logging
import socket
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from threading import Event, Thread
from urllib.parse import urlsplit

from websockets import CloseCode, ConnectionClosed, Request, Response
from websockets.sync.server import ServerConnection, serve

from tickspec.backends.external.address import is_loopback
from tickspec.backends.external.channel import REPLY_MARK, Stream
from tickspec.backends.wire.replies import MOST_BYTES, TOO_LONG, ProtocolError

_PATIENCE = 0.5


class WebSocketServer:
    def __init__(
        self, server: socket.socket, arrived: Callable[[Stream], None], refused: Callable[[str], None]
    ) -> None:
        self._arrived, self._refused = arrived, refused
        # The library would print a traceback for each connection that fails.
        silent = logging.Logger(__name__, logging.CRITICAL)
        self._server = serve(
            self._hand_over,
            sock=server,
            process_request=self._check_origin,
            compression=None,
            # An engine that is paused in a debugger answers no ping. The timeout is the kit's to judge.
            ping_interval=None,
            close_timeout=_PATIENCE,
            max_size=MOST_BYTES,
            max_queue=4,
            logger=silent,
        )
        # The threads that this one starts are daemons too.
        Thread(target=self._serve, daemon=True).start()

    def _serve(self) -> None:
        # On Windows, closing the port ends this with an error.
        with suppress(OSError):
            self._server.serve_forever()

    def close(self) -> None:
        # `shutdown` frees the port at once, and then waits for connections that never began a handshake.
        closing = Thread(target=self._server.shutdown, daemon=True)
        closing.start()
        closing.join(_PATIENCE)

    def _check_origin(self, connection: ServerConnection, request: Request) -> Response | None:
        """A browser always says which site a page is from. Other programs need not."""
        for origin in request.headers.get_all("Origin"):
            if not _is_local(origin):
                advice = "Serve the page from http://localhost or http://127.0.0.1, and not as a file."
                self._refused(f"A page from {origin[:200]!r} was refused. {advice}")
                return connection.respond(HTTPStatus.FORBIDDEN, f"{advice}\n")
        return None

    def _hand_over(self, connection: ServerConnection) -> None:
        stream = _WebSocketStream(connection)
        self._arrived(stream)
        # The library closes the connection when this returns.
        stream.closed.wait()


def _is_local(origin: str) -> bool:
    try:
        return is_loopback(urlsplit(origin).hostname or "")
    except ValueError:
        return False


class _WebSocketStream:
    def __init__(self, connection: ServerConnection) -> None:
        self._connection = connection
        self.closed = Event()

    def read(self) -> bytes:
        try:
            message = self._connection.recv(decode=False)
        except ConnectionClosed as closed:
            if closed.sent and closed.sent.code == CloseCode.MESSAGE_TOO_BIG and not closed.rcvd_then_sent:
                raise ProtocolError(TOO_LONG) from None
            return b""
        # A reply may be indented. To JSON a tab is the same as a line feed: space, or an error in a string.
        return (message.replace(b"\n", b"\t") if REPLY_MARK in message else message.rstrip(b"\n")) + b"\n"

    def write(self, line: bytes) -> None:
        with suppress(ConnectionClosed):
            self._connection.send(line, text=True)

    def end_writing(self) -> None:
        self._connection.close()

    def close(self) -> None:
        self.closed.set()
        self._connection.socket.shutdown(socket.SHUT_RDWR)
