"""The definition of a generated machine."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import permutations
from typing import Any

from tickspec.fuzz.choices import Choices
from tickspec.fuzz.moves import command
from tickspec.fuzz.themes import Theme
from tickspec.model import names
from tickspec.model.fsm.commands import MOST_GUARDS, MOST_STATES, OPEN_NAMES
from tickspec.protocol import Command

ROLES = ("enter", "update", "exit")
_JOINT_BATCHES = 2
DRILLS = ("relays",) + ("collisions",) * _JOINT_BATCHES + ("lookalikes",) * len(names.FAMILIES)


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


def draw_blueprint(choose: Choices, theme: Theme, new_hook: Callable[[str], str]) -> Blueprint:
    """`new_hook` makes a hook for a role, and gives its name."""
    match theme.name:
        case "states":
            return _ring(choose, theme, new_hook)
        case "relays":
            trio = choose.some(names.FSM_STATES, 3)
            return _fully_hooked(trio, list(permutations(trio, 2)), new_hook)
        case "lookalikes":
            family = [name for name in theme.in_turn(names.FAMILIES) if name not in OPEN_NAMES]
            family = choose.some(family, len(family))
            return _fully_hooked(family, choose.some(permutations(family, 2), len(family) ** 2), new_hook)
        case "collisions":
            joints = names.SEPARATORS[theme.turn % _JOINT_BATCHES :: _JOINT_BATCHES]
            pairs = [pair for j in joints for pair in ((f"idle{j}and", "chase"), ("idle", f"and{j}chase"))]
            return _fully_hooked(
                list(dict.fromkeys(name for pair in pairs for name in pair)), pairs, new_hook
            )
    pool = choose.pick(names.FAMILIES) if not theme.name and choose.percent(12) else names.FSM_STATES
    usable = [name for name in pool if name not in OPEN_NAMES]
    focus = choose.some(usable, choose.pick((2, 2, 3, 3, 3, 4, 4, 6, 3 if theme.name else 1)))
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
        for name in focus
    ]
    count = theme.size(choose, MOST_GUARDS) if theme.name == "guards" else choose.pick((0, 1, 2, 3, 4, 6, 9))
    guards = _draw_guards(choose, focus, count, hook_for)
    return Blueprint(choose.pick(focus), states, guards, focus)


def _fully_hooked(
    states: list[str], pairs: list[tuple[str, str]], new_hook: Callable[[str], str]
) -> Blueprint:
    hooked = [{"name": name, **{role: new_hook(role) for role in ROLES}} for name in states]
    guards = [{"from": source, "to": to, "when": new_hook("guard")} for source, to in pairs]
    return Blueprint(states[0], hooked, guards, states[:7])


def _ring(choose: Choices, theme: Theme, new_hook: Callable[[str], str]) -> Blueprint:
    """Hundreds of states, each with a guard to the next. Seven hooks serve them, since no mask hides 7."""
    rooms = [names.numbered_room(number) for number in range(theme.size(choose, MOST_STATES))]
    hooks = [{role: new_hook(role) for role in (*ROLES, "guard")} for _ in range(7)]
    states = [
        {"name": room, **{role: hooks[at % 7][role] for role in ROLES}} for at, room in enumerate(rooms)
    ]
    guards = [
        {"from": room, "to": rooms[(at + 1) % len(rooms)], "when": hooks[at % 7]["guard"]}
        for at, room in enumerate(rooms)
    ]
    focus = [rooms[place] for place in choose.places(len(rooms), 4)]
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
