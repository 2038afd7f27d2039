"""The names that a scenario has made so far, and so what a step may leave unsaid."""

import re
from collections import defaultdict
from collections.abc import Collection
from typing import Any

from tickspec.protocol import Command
from tickspec.protocol.declarations import COMMANDS, names_made
from tickspec.spec.steps.phrase import Record
from tickspec.spec.steps.text import FIRST_WORLD, StepError

Name = tuple[str, str]
"""A kind of thing, and its name."""

_KIND_OF_KEY = {"of": "machine", "state": "token", "initial": "state"}
_FIRST = {"world": FIRST_WORLD, "machine": "machine 1"}
_USUAL = {"context": "hero", "dt": 1}
_IMPLIABLE = ("hook", "world", "state", "machine", "of", "handle", "snapshot", "initial", *_USUAL)


def word_for(kind: str) -> str:
    """What a scenario calls this kind of thing."""
    return {"hook": "function", "token": "state"}.get(kind, kind)


class KnownNames:
    def __init__(self, spelt_out: Collection[str | Name] = ()) -> None:
        """`spelt_out` has the keys, and the pairs of key and value, that are never left out in writing."""
        self.made: defaultdict[str, dict[str, Command]] = defaultdict(dict)
        """For each kind, the latest command that makes each name."""
        self.disposers: dict[str, str] = {}
        self.actions: list[Command] = []
        """Those of every script so far."""
        self._variants: defaultdict[str, set[str]] = defaultdict(set)
        self._installs = 0
        self._spelt_out = {"dt", *spelt_out}

    def note(self, command: Command) -> None:
        op = command["op"]
        for kind, name in names_made(command):
            self.made[kind][name] = command
        if op == "define":
            self._variants[command["state"]].update(command["variants"])
        elif op in ("install", "app"):
            self._installs += 1
            self.disposers[command["world"]] = command["handle"]
        elif op == "hook":
            self.actions += command.get("do", ())

    @property
    def next_disposer(self) -> str:
        return f"plugin {self._installs + 1}"

    def has(self, name: Name) -> bool:
        return name[1] in self.made[name[0]]

    def complete(self, record: Record, keys: Collection[str], usage: str) -> Record:
        """The record, with those of the keys that it has left unsaid. `usage` shows how to give them."""
        full = dict(record)
        for key in _IMPLIABLE:
            if key in keys and key not in full:
                full[key] = self._default(key, full)
                if full[key] is None:
                    kind = _KIND_OF_KEY.get(key, key)
                    why = f"there are several. Name one: {usage}"
                    if not self.made[kind] or key == "initial":
                        why = "there is none yet. Make one first."
                    raise StepError(f"This step does not say which {word_for(kind)} it means, and {why}")
        return full

    def implied(self, record: Record) -> set[str]:
        """The keys that `complete` would put back."""
        return {
            key
            for key in _IMPLIABLE
            if key in record
            and self._spelt_out.isdisjoint((key, (key, record[key])))
            and self._default(key, record) == record[key]
        }

    def _default(self, key: str, record: Record) -> Any:
        op: str = record.get("op") or record["step"]
        match key:
            case "hook":
                return record.get("system")
            case "initial":
                return next(iter(record.get("states", ())), None)
            case "snapshot":
                return f"snapshot {len(self.made[key]) + 1}"
            case "handle" if "hook" in record:
                return re.sub(r"\A(callback|listener)(?= [0-9]+\Z)", "handle", record["hook"])
            case "handle":
                return self.next_disposer
            case "state":
                owners = [name for name, known in self._variants.items() if record.get("variant") in known]
                return _only(owners or self._variants)
            case "world" if op not in ("spawn", "scoped") and record.get("entity") in self.made["entity"]:
                return self.made["entity"][record["entity"]]["world"]
            case "world" | "machine" | "of":
                kind = _KIND_OF_KEY.get(key, key)
                known = () if op in COMMANDS and key in COMMANDS[op].creates else self.made[kind]
                return _only(known) if known else _FIRST[kind]
        return _USUAL[key]


def _only(names: Collection[str]) -> str | None:
    return next(iter(names)) if len(names) == 1 else None
