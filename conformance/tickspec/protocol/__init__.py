"""Version 1 of the protocol. Commands and outcomes travel through the kit as plain JSON values."""

from typing import Any

from tickspec.protocol.commands import CAPABILITIES, SYSTEMS

__all__ = ["CAPABILITIES", "SYSTEMS", "VERSION", "Command", "Outcome"]

VERSION = 1

Command = dict[str, Any]
Outcome = dict[str, Any]
