"""Whether scripts come to the same thing in any order.

The order of callbacks and of listeners is only a SHOULD. Where their scripts are independent, it is a
detail of the trace and the MUSTs can be judged. Otherwise it is that SHOULD's situation.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations

from tickspec.model.base import Hook
from tickspec.protocol import Command
from tickspec.protocol.declarations import COMMANDS, ONLY_READS, RUNS_HOOKS

# A snapshot only reads the implementation, but the adapter keeps it under a name.
_LEAVE_NOTHING = frozenset(op for op in ONLY_READS if not COMMANDS[op].creates)
_NAMED = ("entity", "handle", "hook", "machine", "snapshot")


def throws(hook: Hook) -> bool:
    return any(command["op"] == "throw" for command in hook.do)


def is_passive(hook: Hook) -> bool:
    """Whether a call leaves nothing behind, so that it need not be known whether there was one."""
    return not hook.do or (not hook.once and all(command["op"] in _LEAVE_NOTHING for command in hook.do))


def interfere(hooks: Iterable[Hook]) -> bool:
    scripts = [hook.do for hook in hooks if hook.do]
    if len(scripts) < 2:
        return False
    if any(command["op"] in RUNS_HOOKS for script in scripts for command in script):
        return True
    return any(
        our_writes & their_uses or their_writes & our_uses
        for (our_uses, our_writes), (their_uses, their_writes) in combinations(map(_touches, scripts), 2)
    )


def _touches(script: Sequence[Command]) -> tuple[set[object], set[object]]:
    """What a script uses, and the part of that which it changes."""
    uses: set[object] = set()
    writes: set[object] = set()
    for command in script:
        op = command["op"]
        things: set[object] = {(key, command[key]) for key in _NAMED if key in command}
        if op in ("request", "pending"):
            things.add(("request", command["world"], command["state"]))
        elif op == "define":
            things |= {"order of tokens", ("state", command["state"])}
        elif op in ("subscribe", "listen"):
            things.add("registrations")
        elif op == "release":
            # Releases get along, but another handle may be about to register the same function.
            uses.add("registrations")
        uses |= things | {("state", command.get("state"))}
        if op not in _LEAVE_NOTHING:
            writes |= things
    return uses, writes
