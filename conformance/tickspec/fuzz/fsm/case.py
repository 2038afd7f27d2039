"""A seeded case of the FSM: what it has made so far, and the commands that every action needs."""

from collections.abc import Callable
from typing import Any

from tickspec.fuzz.choices import Choices
from tickspec.fuzz.fsm.definitions import MachinePlan
from tickspec.fuzz.generator import GeneratedCase
from tickspec.model import names
from tickspec.model.case_builder import GeneratorConfig
from tickspec.model.fsm.commands import OPEN_NAMES, FsmModel
from tickspec.protocol import Command

CONTEXTS = ("hero", "rival", "ghost")
_TIME_STEPS = (
    (0.25, 0.5, 1.0, 0.0),
    (1 / 64, 3 / 64, 0.0, 0.125),
    (0.0, 0.0, 1.0, 2.0),
    (1 / 64, 1.0, 7.5, 61.0, 1000.0, 4096 + 1 / 64, 70000.0),
)
_COMPANIONS = dict.fromkeys(
    ("fsm.hook-throws", "fsm.run-to-completion", "fsm.on-change-snapshot"), ("fsm.on-change-order",)
)

ScriptPart = Callable[["FsmCase", str], list[Command]]
"""Gives a few commands for a hook of the machine."""


class FsmCase(GeneratedCase[FsmModel]):
    def __init__(self, config: GeneratorConfig, choices: Choices) -> None:
        super().__init__(FsmModel, config, choices, _COMPANIONS)
        self.plans: dict[str, MachinePlan] = {}
        self.time_steps = choices.pick(_TIME_STEPS)
        self.contexts = CONTEXTS[: choices.pick((1, 1, 2, 3))]
        self.script_percent = choices.pick((0, 25, 60))
        self.script_parts: list[ScriptPart] = []
        self.machine = ""
        """The running machine that the action is about."""

    def new_hook(self, kind: str) -> str:
        return self.script(self.new_name(kind))

    def listen(self, machine: str, hook: str | None = None) -> str:
        handle = self.new_name("handle")
        hook = hook or self.new_hook("listener")
        self.send({"op": "listen", "machine": machine, "hook": hook, "handle": handle})
        return handle

    def take_snapshot(self, machine: str) -> None:
        self.send({"op": "snapshot", "machine": machine, "snapshot": self.new_name("snapshot")})

    def context(self) -> str:
        return self.choose.pick(self.contexts)

    def running(self) -> list[str]:
        return [name for name in self.plans if self.model.machines[name].running]

    def current(self, machine: str) -> str:
        return self.model.machines[machine].current

    def state(self, machine: str, name: str) -> dict[str, Any]:
        return self.model.machines[machine].definition.states[name]

    def target(self, machine: str, away_from: str | None = None) -> str:
        """Another state, where there is one."""
        here, state_names = away_from or self.current(machine), self.plans[machine].state_names
        return self.choose.pick([state for state in state_names if state != here] or state_names)

    def unknown(self, machine: str) -> str:
        near = self.choose.pick(names.near_misses(self.choose.pick(self.plans[machine].state_names)))
        foreign = self.choose.pick(self.choose.pick(list(self.plans.values())).state_names)
        name = self.choose.pick(
            (names.UNKNOWN, self.choose.pick(names.FSM_STATES), foreign, foreign, near, "*")
        )
        return names.UNKNOWN if name in OPEN_NAMES else name

    def go(self, machine: str, to: str, context: str | None = None) -> Command:
        return {"op": "go", "machine": machine, "context": context or self.context(), "to": to}

    def update(self, machine: str, context: str | None = None) -> Command:
        dt = self.choose.pick(self.time_steps)
        if dt * 64 > self.model.left["64ths of a second"] / 2:
            dt = 1 / 64
        return {"op": "update", "machine": machine, "context": context or self.context(), "dt": dt}

    def guards_here(self, machine: str) -> list[dict[str, Any]]:
        sources = (self.current(machine), "*")
        return [guard for guard in self.plans[machine].guards if guard["from"] in sources]

    def advance(self, machine: str, context: str | None = None) -> bool:
        """Update it, first emptying hooks that lead to where it is. That is cheaper than a refusal."""
        here, hooks = self.current(machine), self.model.hooks
        for guard in self.plans[machine].guards if "fsm.self-guard" not in self.situations else ():
            if (
                guard["to"] == here
                and guard["from"] in (here, "*")
                and (hooks[guard["when"]].returns or hooks[guard["when"]].do)
            ):
                self.script(guard["when"])
        update = self.state(machine, here).get("update")
        if update and hooks[update].returns == here and "fsm.self-request" not in self.situations:
            self.script(update)
        return self.builder.send_clearing_hooks(self.update(machine, context))

    def live_handles(self, machine: str | None = None) -> list[str]:
        again = "fsm.on-change-snapshot" in self.situations
        wanted = self.model.machines.get(machine or "")
        return [
            name
            for name, listener in self.model.handles.items()
            if (again or not listener.released) and wanted in (None, listener.machine)
        ]

    def observe(self) -> None:
        for machine in self.running():
            self.send({"op": "read", "machine": machine})
            # In a situation, the invariants judge whether the ways to ask agree.
            if self.choose.percent(60 if self.situations else 25):
                self.ask_is(machine)
            if self.situations:
                self.take_snapshot(machine)

    def ask_is(self, machine: str) -> None:
        for state in self.plans[machine].state_names:
            self.send({"op": "is", "machine": machine, "state": state})
