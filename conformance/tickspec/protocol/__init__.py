"""Version 1 of the protocol. Commands and outcomes travel through the kit as plain JSON values."""

from typing import Any

VERSION = 1

Command = dict[str, Any]
Outcome = dict[str, Any]

SYSTEMS = ("state", "fsm")
CAPABILITIES = (
    "reset",
    "throw",
    "state",
    "state.worlds",
    "state.dispose",
    "state.codes",
    "state.labels",
    "state.schedule",
    "state.app",
    "state.inspect",
    "fsm",
    "fsm.reentrant",
)
