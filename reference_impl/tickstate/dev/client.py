"""Asking a running game."""

import json
import socket
import time
from dataclasses import asdict
from pathlib import Path

from tickstate.dev.address import FILE_NAME, Address, look_up
from tickstate.dev.wire import LOOPBACK, MAX_REQUEST_BYTES, DevError, Reply, Request, TooLargeError, encode

_GRACE_SECONDS = 1.0  # For the game's own word on a missed deadline, which says more than silence.


def ask(root: Path, *, code: str | None = None, revision: str | None = None, timeout: float = 5.0) -> Reply:
    """The game's status, or with `code`, its result. Every failure is a reply too."""
    line = encode(asdict(Request(time.time() + timeout, code, revision)))
    try:
        if len(line) > MAX_REQUEST_BYTES:
            raise TooLargeError
        return _exchange(look_up(root), line, timeout + _GRACE_SECONDS)
    except DevError as error:
        return error.reply
    except TimeoutError:
        return DevError("paused", "The game's process does not answer. Resume it, or raise --timeout.").reply
    except (OSError, ValueError):
        return DevError(
            "dead-game", f"The game that wrote {root / FILE_NAME} has ended. Start it again."
        ).reply


def _exchange(address: Address, line: bytes, timeout: float) -> Reply:
    with socket.create_connection((LOOPBACK, address.port), timeout) as connection:
        connection.sendall(f"{address.key}\n".encode() + line)
        with connection.makefile("rb") as stream:
            reply: Reply = json.loads(stream.readline())
    match reply:
        case {"ok": True, "value": _} | {"ok": True, "states": _} | {"error": {"code": _, "message": _}}:
            return reply
    raise ValueError("Another program has taken the port.")
