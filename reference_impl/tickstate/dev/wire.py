"""What a game and its client agree on.

The client connects to the port in the game's address file, and sends two lines: the key, and a JSON
request. The game sends one line of JSON back, and hangs up. If a running game hangs up without a
reply, the request has not run.
"""

import json
from dataclasses import dataclass
from typing import Any

from tickstate.errors import PicklableError

LOOPBACK = "127.0.0.1"
MAX_REQUEST_BYTES = 1 << 20
MAX_TIMEOUT_SECONDS = 3600

Reply = dict[str, Any]


@dataclass(frozen=True)
class Request:
    deadline: float
    """By `time.time()`. Later than this nobody is waiting, so the code must not begin."""
    code: str | None = None
    """None asks for the status."""
    revision: str | None = None


class DevError(PicklableError):
    """Becomes the reply `{"ok": false, "error": {"code", "message"}}`."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.reply: Reply = {"ok": False, "error": {"code": code, "message": message}}


class PausedError(DevError):
    def __init__(self) -> None:
        super().__init__(
            "paused",
            "No `app.update` began in time, and the request was dropped. Resume the game, or raise --timeout."
            " If the game is running, have it call `app.update` in place of `app.world.update`.",
        )


class BusyError(DevError):
    def __init__(self) -> None:
        super().__init__(
            "busy", "The game had too many other clients, and the request was dropped. Raise --timeout."
        )


class TooLargeError(DevError):
    def __init__(self) -> None:
        super().__init__("too-large", f"A request has at most {MAX_REQUEST_BYTES} bytes. Send less code.")


def encode(message: object) -> bytes:
    return json.dumps(message, allow_nan=False).encode() + b"\n"
