"""The definition of a generated machine."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tickspec.models import names
from tickspec.models.choices import Choices
from tickspec.models.fsm.model import MOST_GUARDS, MOST_STATES, OPEN_NAMES
from tickspec.models.moves import command
from tickspec.protocol import Command

ROLES = ("enter", "update", "exit")


@dataclass(frozen=True)
class Blueprint:
    initial: str
    states: list[dict[str, Any]]
    guards: list[dict[str, Any]]
    focus: list[str]
    """The few states that moves use, so that they meet the same ones again."""

    def build(self, machine: str) -> Command:
        return command(
            "machine", machine=machine, initial=self.initial, states=self.states, transitions=self.guards
        )


def draw_blueprint(choose: Choices, crowd: str | None, new_hook: Callable[[str], str]) -> Blueprint:
    """`new_hook` makes a hook for a role, and gives its name."""
    if crowd == "states":
        everyone = [names.numbered_room(number) for number in range(choose.size(MOST_STATES))]
        focus = [everyone[place] for place in choose.places(len(everyone), 4)]
    else:
        pool = choose.pick(names.FAMILIES) if not crowd and choose.percent(18) else names.FSM_STATES
        usable = [name for name in pool if name not in OPEN_NAMES]
        everyone = focus = choose.some(usable, choose.pick((2, 2, 3, 3, 3, 4, 4, 6, 1)))
    made: dict[str, list[str]] = {}
    sharing = choose.pick((0, 0, 0, 40))

    def hook_for(role: str) -> str:
        if made.get(role) and sharing and choose.percent(sharing):
            return choose.pick(made[role])
        made.setdefault(role, []).append(new_hook(role))
        return made[role][-1]

    density = {role: choose.pick((100, 60, 60, 30, 0)) for role in ROLES}
    states = [
        {"name": name, **{role: hook_for(role) for role in ROLES if choose.percent(density[role])}}
        if name in focus
        else {"name": name}
        for name in everyone
    ]
    count = choose.size(MOST_GUARDS) if crowd == "guards" else choose.pick((0, 1, 2, 3, 4, 6, 9))
    guards = _draw_guards(choose.fork() if crowd else choose, focus, count, hook_for)
    return Blueprint(choose.pick(focus), states, guards, focus)


def _draw_guards(
    choose: Choices, states: list[str], count: int, hook_for: Callable[[str], str]
) -> list[dict[str, Any]]:
    wildness = choose.pick((25, 0, 50, 100))
    sources = states[:1] if count > 10 and choose.percent(60) else states
    guards = []
    for _ in range(count):
        source = "*" if choose.percent(wildness) else choose.pick(sources)
        targets = [state for state in states if state != source or choose.percent(10)] or states
        guards.append({"from": source, "to": choose.pick(targets), "when": hook_for("guard")})
    return guards
