"""The opening of a generated case of the FSM, what its hooks do, and how it is observed."""

from typing import Any, ClassVar

from tickspec.fuzz.choices import Choices
from tickspec.fuzz.fsm.blueprint import Blueprint, draw_blueprint
from tickspec.fuzz.moves import GeneratorConfig, Moves
from tickspec.fuzz.themes import Theme
from tickspec.model import names
from tickspec.model.fsm.commands import OPEN_NAMES, FsmModel
from tickspec.protocol import Command

CONTEXTS = ("hero", "rival", "ghost")
_PACES = (
    (0.25, 0.5, 1.0, 0.0),
    (1 / 64, 3 / 64, 0.0, 0.125),
    (0.0, 0.0, 1.0, 2.0),
    (1 / 64, 1.0, 7.5, 61.0, 1000.0, 4096 + 1 / 64, 70000.0),
)
_REPEATABLE = frozenset({"read", "is", "snapshot", "throw"})


class Stage(Moves[FsmModel]):
    """An action is a method that gives a few commands for a hook of `machine`."""

    ACTIONS: ClassVar[dict[str, int]] = {
        "act_read": 5,
        "act_drive_another": 3,
        "act_change_listeners": 1,
    }

    def __init__(self, config: GeneratorConfig, choices: Choices, theme: Theme) -> None:
        super().__init__(FsmModel, config, choices, theme)
        self.blueprints: dict[str, Blueprint] = {}
        self.paces = choices.pick(_PACES)
        self.contexts = CONTEXTS[: choices.pick((1, 1, 2, 3))]
        self.scriptedness = choices.pick((0, 25, 60))
        self.actions = choices.mix(self.ACTIONS)
        for situation, action in (
            ("fsm.hook-throws", "act_throw"),
            ("fsm.go-in-update", "act_go"),
            ("fsm.run-to-completion", "act_go"),
            ("fsm.on-change-snapshot", "act_change_listeners"),
        ):
            if situation in self.situations:
                self.actions += [action] * 10
                self.scriptedness = 60
        self.build(theme)
        self.themed = next(iter(self.blueprints), None)
        """The machine that was built for the theme, unless a failed rule stood in the way."""

    def new_hook(self, role: str) -> str:
        return self.script(self.fresh(role))

    def build(self, theme: Theme) -> None:
        blueprint = draw_blueprint(self.choose, theme, self.new_hook)
        self.introduce(blueprint.build(f"machine {len(self.blueprints) + 1}"), blueprint)

    def introduce(self, building: Command, blueprint: Blueprint) -> None:
        machine = building["machine"]
        if not self.send(building):
            return
        self.blueprints[machine] = blueprint
        if self.choose.percent(25):
            self.take_snapshot(machine)
        if self.choose.percent(25):
            self.listen(machine)
        if len(self.blueprints) == 1 or self.choose.percent(70):
            self.start(machine)

    def start(self, machine: str) -> None:
        if self.choose.percent(self.scriptedness):
            self.arm(machine, self.state(machine, self.blueprints[machine].initial).get("enter"))
        self.builder.send_clearing_hooks({"op": "start", "machine": machine, "context": self.context()})

    def listen(self, machine: str, hook: str | None = None) -> str:
        handle = self.fresh("handle")
        hook = hook or self.new_hook("listener")
        self.send({"op": "listen", "machine": machine, "hook": hook, "handle": handle})
        return handle

    def take_snapshot(self, machine: str) -> None:
        self.send({"op": "snapshot", "machine": machine, "snapshot": self.fresh("snapshot")})

    def context(self) -> str:
        return self.choose.pick(self.contexts)

    def running(self) -> list[str]:
        return [name for name in self.blueprints if self.model.machines[name].running]

    def current(self, machine: str) -> str:
        return self.model.machines[machine].current

    def state(self, machine: str, name: str) -> dict[str, Any]:
        return self.model.machines[machine].definition.states[name]

    def target(self, machine: str, away_from: str | None = None) -> str:
        """Another state, where there is one."""
        here, focus = away_from or self.current(machine), self.blueprints[machine].focus
        return self.choose.pick([state for state in focus if state != here] or focus)

    def unknown(self, machine: str) -> str:
        near = self.choose.pick(names.near_misses(self.choose.pick(self.blueprints[machine].focus)))
        foreign = self.choose.pick(self.choose.pick(list(self.blueprints.values())).focus)
        name = self.choose.pick(
            (names.UNKNOWN, self.choose.pick(names.FSM_STATES), foreign, foreign, near, "*")
        )
        return names.UNKNOWN if name in OPEN_NAMES else name

    def go(self, machine: str, to: str, context: str | None = None) -> Command:
        return {"op": "go", "machine": machine, "context": context or self.context(), "to": to}

    def update(self, machine: str, context: str | None = None) -> Command:
        dt = self.choose.pick(self.paces)
        if dt * 64 > self.model.left["64ths of a second"] / 2:
            dt = 1 / 64
        return {"op": "update", "machine": machine, "context": context or self.context(), "dt": dt}

    def guards_here(self, machine: str) -> list[dict[str, Any]]:
        sources = (self.current(machine), "*")
        return [guard for guard in self.blueprints[machine].guards if guard["from"] in sources]

    def advance(self, machine: str, context: str | None = None) -> bool:
        """Update it, first emptying hooks that lead to where it is. That is cheaper than a refusal."""
        here, hooks = self.current(machine), self.model.hooks
        for guard in self.blueprints[machine].guards if "fsm.self-guard" not in self.situations else ():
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

    def arm(self, machine: str, hook: str | None, returns: object = None, *, once: bool = False) -> None:
        """Give the hook a result and, in some cases, something to do."""
        do: list[Command] = []
        if hook and self.choose.percent(self.scriptedness):
            for _ in range(self.choose.pick((1, 1, 2))):
                do += getattr(self, self.choose.pick(self.actions))(machine)
                if do and do[-1]["op"] == "throw":
                    break
        if hook and (do or returns):
            self.script(hook, do, returns, once or any(each["op"] not in _REPEATABLE for each in do))

    def act_read(self, machine: str) -> list[Command]:
        if "fsm.reentrant" not in self.capabilities or self.choose.percent(15):
            machine = self.choose.pick(self.running() or [machine])
        reads: tuple[Command, ...] = (
            {"op": "read", "machine": machine},
            {"op": "read", "machine": machine},
            {"op": "is", "machine": machine, "state": self.choose.pick(self.blueprints[machine].focus)},
            {"op": "snapshot", "machine": machine, "snapshot": self.fresh("snapshot")},
        )
        return [self.choose.pick(reads)]

    def act_drive_another(self, machine: str) -> list[Command]:
        others = self.choose.some((other for other in self.running() if other != machine), 1)
        return [
            self.go(other, self.target(other)) if self.choose.percent(60) else self.update(other)
            for other in others
        ]

    def act_change_listeners(self, machine: str) -> list[Command]:
        if self.choose.percent(50):
            return [
                {"op": "release", "handle": handle} for handle in self.choose.some(self.live_handles(), 1)
            ]
        hook, handle = self.new_hook("listener"), self.fresh("handle")
        return [{"op": "listen", "machine": machine, "hook": hook, "handle": handle}]

    def act_go(self, machine: str) -> list[Command]:
        known = self.choose.pick(self.blueprints[machine].focus)
        return [self.go(machine, self.unknown(machine) if self.choose.percent(10) else known)]

    def act_throw(self, machine: str) -> list[Command]:
        return [{"op": "throw", "tag": self.fresh("error")}]

    def observe(self) -> None:
        for machine in self.running():
            self.send({"op": "read", "machine": machine})
            if self.choose.percent(25):
                self.ask_is(machine)

    def ask_is(self, machine: str) -> None:
        for state in self.blueprints[machine].focus:
            self.send({"op": "is", "machine": machine, "state": state})

    def finish(self) -> None:
        for machine in self.running():
            self.advance(machine)
            self.send({"op": "read", "machine": machine})
            self.builder.send_clearing_hooks(self.go(machine, self.target(machine)))
        self.observe()
        for machine in self.blueprints:
            self.take_snapshot(machine)
