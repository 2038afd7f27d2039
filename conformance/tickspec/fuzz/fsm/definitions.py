"""The definition of a generated machine."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tickspec.fuzz.choices import Choices
from tickspec.model import names
from tickspec.model.case_builder import command
from tickspec.model.fsm.commands import OPEN_NAMES
from tickspec.protocol import Command

HOOK_KINDS = ("enter", "update", "exit")


@dataclass(frozen=True)
class MachinePlan:
    initial: str
    states: list[dict[str, Any]]
    guards: list[dict[str, Any]]

    @cached_property
    def state_names(self) -> list[str]:
        return [state["name"] for state in self.states]

    def build(self, machine: str) -> Command:
        return command(
            "machine", machine=machine, initial=self.initial, states=self.states, transitions=self.guards
        )


def draw_machine(choose: Choices, new_hook: Callable[[str], str], limit: Callable[[str], int]) -> MachinePlan:
    """`new_hook` makes a hook of a kind, and gives its name."""
    pool = choose.pick(names.FAMILIES) if choose.percent(12) else names.FSM_STATES
    usable = [name for name in pool if name not in OPEN_NAMES]
    state_names = choose.some(usable, choose.pick((2, 2, 3, 3, 3, 4, 4, 6, 1)))
    del state_names[limit("states") :]
    made: dict[str, list[str]] = {}
    share_percent = choose.pick((0, 0, 0, 40))

    def hook_for(kind: str) -> str:
        if made.get(kind) and share_percent and choose.percent(share_percent):
            return choose.pick(made[kind])
        made.setdefault(kind, []).append(new_hook(kind))
        return made[kind][-1]

    density = {kind: choose.pick((100, 60, 60, 30, 0)) for kind in HOOK_KINDS}
    states = [
        {"name": name, **{kind: hook_for(kind) for kind in HOOK_KINDS if choose.percent(density[kind])}}
        for name in state_names
    ]
    count = min(choose.pick((0, 1, 2, 3, 4, 6, 9)), limit("guards"))
    guards = _draw_guards(choose, state_names, count, hook_for)
    return MachinePlan(choose.pick(state_names), states, guards)


def _draw_guards(
    choose: Choices, states: list[str], count: int, hook_for: Callable[[str], str]
) -> list[dict[str, Any]]:
    wildcard_percent = choose.pick((25, 0, 50, 100))
    guards = []
    for _ in range(count):
        source = "*" if choose.percent(wildcard_percent) else choose.pick(states)
        targets = [state for state in states if state != source or choose.percent(10)] or states
        guards.append({"from": source, "to": choose.pick(targets), "when": hook_for("guard")})
    return guards
