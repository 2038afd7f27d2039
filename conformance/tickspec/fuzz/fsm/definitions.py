"""The definition of a generated machine."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import permutations
from typing import Any

from tickspec.fuzz.choices import Choices
from tickspec.fuzz.special_cases import SpecialCase
from tickspec.model import names
from tickspec.model.case_builder import command
from tickspec.model.fsm.commands import MOST_GUARDS, MOST_STATES, OPEN_NAMES
from tickspec.protocol import Command

HOOK_KINDS = ("enter", "update", "exit")
_JOINT_BATCHES = 2
EDGE_CASES = (
    ("nested_machines",) + ("joined_names",) * _JOINT_BATCHES + ("similar_names",) * len(names.FAMILIES)
)


@dataclass(frozen=True)
class MachinePlan:
    initial: str
    states: list[dict[str, Any]]
    guards: list[dict[str, Any]]
    favourites: list[str]
    """The few states that actions use, so that they meet the same ones again."""

    def build(self, machine: str) -> Command:
        return command(
            "machine", machine=machine, initial=self.initial, states=self.states, transitions=self.guards
        )


def draw_machine(choose: Choices, special: SpecialCase, new_hook: Callable[[str], str]) -> MachinePlan:
    """`new_hook` makes a hook of a kind, and gives its name."""
    match special.name:
        case "states":
            return _ring(choose, special, new_hook)
        case "nested_machines":
            three = choose.some(names.FSM_STATES, 3)
            return _fully_hooked(three, list(permutations(three, 2)), new_hook)
        case "similar_names":
            family = [name for name in special.rotate(names.FAMILIES) if name not in OPEN_NAMES]
            family = choose.some(family, len(family))
            return _fully_hooked(family, choose.some(permutations(family, 2), len(family) ** 2), new_hook)
        case "joined_names":
            separators = names.SEPARATORS[special.repetition % _JOINT_BATCHES :: _JOINT_BATCHES]
            pairs = [
                pair
                for each in separators
                for pair in ((f"idle{each}and", "chase"), ("idle", f"and{each}chase"))
            ]
            return _fully_hooked(
                list(dict.fromkeys(name for pair in pairs for name in pair)), pairs, new_hook
            )
    pool = choose.pick(names.FAMILIES) if not special.name and choose.percent(12) else names.FSM_STATES
    usable = [name for name in pool if name not in OPEN_NAMES]
    favourites = choose.some(usable, choose.pick((2, 2, 3, 3, 3, 4, 4, 6, 3 if special.name else 1)))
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
        for name in favourites
    ]
    count = (
        special.size(choose, MOST_GUARDS) if special.name == "guards" else choose.pick((0, 1, 2, 3, 4, 6, 9))
    )
    guards = _draw_guards(choose, favourites, count, hook_for)
    return MachinePlan(choose.pick(favourites), states, guards, favourites)


def _fully_hooked(
    states: list[str], pairs: list[tuple[str, str]], new_hook: Callable[[str], str]
) -> MachinePlan:
    hooked = [{"name": name, **{kind: new_hook(kind) for kind in HOOK_KINDS}} for name in states]
    guards = [{"from": source, "to": to, "when": new_hook("guard")} for source, to in pairs]
    return MachinePlan(states[0], hooked, guards, states[:7])


def _ring(choose: Choices, special: SpecialCase, new_hook: Callable[[str], str]) -> MachinePlan:
    """Hundreds of states, each with a guard to the next. Seven hooks serve them, since no mask hides 7."""
    rooms = [names.numbered_room(number) for number in range(special.size(choose, MOST_STATES))]
    hooks = [{kind: new_hook(kind) for kind in (*HOOK_KINDS, "guard")} for _ in range(7)]
    states = [
        {"name": room, **{kind: hooks[at % 7][kind] for kind in HOOK_KINDS}} for at, room in enumerate(rooms)
    ]
    guards = [
        {"from": room, "to": rooms[(at + 1) % len(rooms)], "when": hooks[at % 7]["guard"]}
        for at, room in enumerate(rooms)
    ]
    favourites = [rooms[place] for place in choose.places(len(rooms), 4)]
    return MachinePlan(choose.pick(favourites), states, guards, favourites)


def _draw_guards(
    choose: Choices, states: list[str], count: int, hook_for: Callable[[str], str]
) -> list[dict[str, Any]]:
    wildcard_percent = choose.pick((25, 0, 50, 100))
    sources = states[:1] if count > 10 and choose.percent(60) else states
    guards = []
    for _ in range(count):
        source = "*" if choose.percent(wildcard_percent) else choose.pick(sources)
        targets = [state for state in states if state != source or choose.percent(10)] or states
        guards.append({"from": source, "to": choose.pick(targets), "when": hook_for("guard")})
    return guards
