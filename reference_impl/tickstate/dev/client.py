"""Asking a running game."""

import json
import socket
import time
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from tickstate.dev.address import FILE_NAME, Address, look_up
from tickstate.dev.wire import (
    LOOPBACK,
    MAX_REQUEST_BYTES,
    BusyError,
    DevError,
    Reply,
    Request,
    TooLargeError,
    encode,
)

_GRACE_SECONDS = 1.0  # For the game's own word on a missed deadline, which says more than silence.
_RETRY_SECONDS = 0.05


def ask(root: Path, *, code: str | None = None, revision: str | None = None, timeout: float = 5.0) -> Reply:
    """The game's status, or with `code`, its result. Every failure is a reply too."""
    deadline = time.time() + timeout
    line = encode(asdict(Request(deadline, code, revision)))
    try:
        if len(line) > MAX_REQUEST_BYTES:
            raise TooLargeError
        return _exchange_with_retries(look_up(root), line, deadline)
    except DevError as error:
        return error.reply
    except TimeoutError:
        return DevError("paused", "The game's process does not answer. Resume it, or raise --timeout.").reply
    except (ConnectionRefusedError, ValueError):
        return DevError(
            "dead-game", f"The game that wrote {root / FILE_NAME} has ended. Start it again."
        ).reply
    except OSError as error:
        return DevError("unreachable", f"Cannot connect to the game: {error}. Try again.").reply


def _exchange_with_retries(address: Address, line: bytes, deadline: float) -> Reply:
    """A crowded game hangs up on some clients, and so does one that is ending. The next try tells which."""
    while True:
        with suppress(EOFError, BrokenPipeError, ConnectionAbortedError, ConnectionResetError):
            return _exchange(address, line, max(deadline - time.time(), 0) + _GRACE_SECONDS)
        time.sleep(_RETRY_SECONDS)
        if time.time() >= deadline:
            raise BusyError


def _exchange(address: Address, line: bytes, timeout: float) -> Reply:
    with socket.create_connection((LOOPBACK, address.port), timeout) as connection:
        connection.sendall(f"{address.key}\n".encode() + line)
        with connection.makefile("rb") as stream:
            if not stream.peek():
                raise EOFError
            reply: Reply = json.loads(stream.readline())
    match reply:
        case {"ok": True, "value": _} | {"ok": True, "states": _} | {"error": {"code": _, "message": _}}:
            return reply
    raise ValueError("Another program has taken the port.")
