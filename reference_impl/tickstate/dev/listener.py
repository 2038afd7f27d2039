"""The socket, on a thread of its own, so that no client can hold up a frame."""

import asyncio
import json
import math
import secrets
import socket
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress

from tickstate.dev.address import Address
from tickstate.dev.wire import LOOPBACK, MAX_REQUEST_BYTES, DevError, Request, TooLargeError, encode

PATIENCE_SECONDS = 5.0
"""How long a client may take to send its request, and to take its reply."""
MAX_STRANGERS = 32
"""How many connections may be open without having shown the key. One more closes the oldest."""


class Listener:
    def __init__(self, answer: Callable[[Request], Awaitable[bytes]]) -> None:
        self._answer = answer
        self._socket = socket.create_server((LOOPBACK, 0))
        self.address = Address(self._socket.getsockname()[1], secrets.token_hex(32))
        self._strangers: list[asyncio.StreamWriter] = []
        self._closing = asyncio.Event()
        self._loop = asyncio.SelectorEventLoop()
        self._thread = threading.Thread(target=self._run, name="tickstate.dev", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        # asyncio accepts `backlog` connections before it reads any key, so a large one would pass
        # MAX_STRANGERS. The rest of a crowd waits in the operating system's queue, which is set apart.
        server = await asyncio.start_server(
            self._converse, sock=self._socket, limit=MAX_REQUEST_BYTES, backlog=1
        )
        self._socket.listen(socket.SOMAXCONN)
        await self._closing.wait()
        server.close()

    async def _converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        # The client has left or is too slow, or the app is closing: there is nobody to tell.
        with suppress(OSError, EOFError, asyncio.CancelledError):
            try:
                async with asyncio.timeout(PATIENCE_SECONDS):
                    await self._admit(reader, writer)
                    request = await _read_request(reader)
                writer.write(await self._answer(request))
            except DevError as error:
                writer.write(encode(error.reply))
            writer.close()
            async with asyncio.timeout(PATIENCE_SECONDS):
                await writer.wait_closed()
            return
        writer.transport.abort()

    async def _admit(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """Nothing that a client sends is parsed before this."""
        expected = f"{self.address.key}\n".encode()
        self._strangers.append(writer)
        try:
            for oldest in self._strangers[:-MAX_STRANGERS]:
                oldest.transport.abort()
            shown = await reader.readexactly(len(expected))
        finally:
            self._strangers.remove(writer)
        if not secrets.compare_digest(shown, expected):
            raise DevError(
                "unauthorised", "The key is not this game's. Check --root, or start the game again."
            )


async def _read_request(reader: asyncio.StreamReader) -> Request:
    try:
        message = json.loads(await reader.readuntil(), parse_int=float)
    except asyncio.LimitOverrunError:
        raise TooLargeError from None
    except (ValueError, RecursionError):
        message = None
    match message:
        case {"deadline": float(at), "code": str() | None as code, "revision": str() | None as revision}:
            if math.isfinite(at):
                return Request(at, code, revision)
    raise DevError("bad-request", "A request is one line of JSON with `deadline`, `code` and `revision`.")
