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

_OPS = {
    "reset": "reset",
    "throw": "throw",
    "state": "define world install request current previous subscribe spawn despawn alive scope frame",
    "state.codes": "codes",
    "state.labels": "label",
    "state.schedule": "system",
    "state.app": "app",
    "state.inspect": "pending marker footprint",
    "fsm": "machine twin start update go read is listen snapshot reread",
}
CAPABILITY_OF = {op: capability for capability, ops in _OPS.items() for op in ops.split()}
"""Every adapter has the commands that are not listed."""
