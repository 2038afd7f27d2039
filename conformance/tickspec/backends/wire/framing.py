"""Turns commands into numbered requests, and replies into outcomes."""

from collections.abc import Sequence
from typing import BinaryIO

import msgspec

from tickspec.backends.wire.replies import read_reply
from tickspec.errors import BackendError
from tickspec.protocol import Command, Outcome


class Framing:
    """The messages of one process or connection. Each is copied to `wire`, the file of `--wire`."""

    def __init__(self, wire: BinaryIO | None) -> None:
        self._wire = wire
        self._last_id = 0

    def request(self, commands: Sequence[Command]) -> bytes:
        self._last_id += 1
        line = msgspec.json.encode({"id": self._last_id, "commands": commands})
        self._record(line)
        return line

    def outcomes(self, reply: bytes, commands: Sequence[Command]) -> list[Outcome]:
        """Read the reply to the last request. Raises `ProtocolError`."""
        self._record(reply)
        return read_reply(reply, self._last_id, commands)

    def _record(self, line: bytes) -> None:
        if self._wire:
            try:
                self._wire.write(line.strip() + b"\n")
            except OSError as error:
                raise BackendError(
                    f"Cannot write the wire log: {error.strerror}. Give another path."
                ) from None
