"""What the two ways to name a broken rule have in common."""

from collections.abc import Callable

from tickspec.diagnose.first_difference import Difference
from tickspec.model.base import Model
from tickspec.model.case_builder import CaseBuilder
from tickspec.protocol import Command

Blame = Callable[[CaseBuilder[Model], Difference], str]
"""Gives the MUST to blame for a case whose last command differs so."""


def rules_used(case: CaseBuilder[Model]) -> set[str]:
    return set().union(*(prediction.rules for prediction in case.predictions))


def role_of(commands: list[Command], hook: str) -> tuple[str, str | None]:
    """What a hook is used as, and in which state."""
    for command in commands:
        if command["op"] in ("subscribe", "system") and command["hook"] == hook:
            return "callback" if command["op"] == "subscribe" else "system", None
        for state in command.get("states", ()):
            for role in ("enter", "update", "exit"):
                if state.get(role) == hook:
                    return role, state["name"]
        for guard in command.get("transitions", ()):
            if guard["when"] == hook:
                return "guard", guard["from"]
    return "listener", None
