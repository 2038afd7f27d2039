"""The usual moves of a generated case of the FSM."""

from dataclasses import replace
from typing import ClassVar

from tickspec.fuzz.fsm.stage import CONTEXTS, Stage
from tickspec.fuzz.themes import Theme
from tickspec.protocol import Command

_MOST_MACHINES = 4


class UsualMoves(Stage):
    MOVES: ClassVar[dict[str, int]] = {
        "tick": 7,
        "leave_by_update": 5,
        "leave_by_guard": 7,
        "leave_by_go": 6,
        "revisit": 2,
        "go_on_entering": 3,
        "drive_another": 5,
        "stay": 2,
        "aim_wrongly": 2,
        "calm_guards": 2,
        "add_listener": 3,
        "release": 2,
        "release_itself": 2,
        "inspect": 3,
        "add_machine": 2,
        "build_wrongly": 1,
    }
    COMPANIONS: ClassVar[dict[str, tuple[str, ...]]] = dict.fromkeys(
        ("fsm.hook-throws", "fsm.run-to-completion", "fsm.on-change-snapshot"), ("fsm.on-change-order",)
    )

    machine: str
    """The running machine that the move is about."""

    def make(self, move: str) -> None:
        if self.pick_machine():
            super().make(move)

    def pick_machine(self) -> bool:
        # A failed rule can keep a machine from being built or started, and another may do better.
        if not self.running() and len(self.blueprints) < _MOST_MACHINES:
            self.build(Theme())
        running = self.running()
        self.machine = self.choose.pick(running) if running else ""
        return bool(running)

    def _arm_transition(self, to: str) -> None:
        machine = self.machine
        # Only `update` can ask for anything by its result. False is left out: it is how some languages fail.
        ignored = self.choose.pick((self.target(machine, to), True)) if self.choose.percent(12) else None
        self.arm(machine, self.state(machine, self.current(machine)).get("exit"), ignored, once=bool(ignored))
        self.arm(machine, self.state(machine, to).get("enter"), ignored, once=bool(ignored))
        for listener in self.model.machines[machine].listeners[-2:]:
            if ignored or self.choose.percent(50 if self.situations else 15):
                self.arm(machine, listener.hook, ignored, once=bool(ignored))

    def tick(self) -> None:
        self.arm(self.machine, self.state(self.machine, self.current(self.machine)).get("update"))
        for _ in range(self.choose.pick((1, 1, 2, 3))):
            self.advance(self.machine)

    def leave_by_update(self) -> None:
        to = self.target(self.machine)
        self._arm_transition(to)
        self.return_from_update(to, once=self.choose.percent(70))

    def return_from_update(self, target: str, *, once: bool) -> None:
        hook = self.state(self.machine, self.current(self.machine)).get("update")
        if hook:
            for guard in self.choose.some(self.guards_here(self.machine), self.choose.pick((0, 0, 1))):
                self.script(guard["when"], returns=True, once=True)
            self.arm(self.machine, hook, target, once=once)
            self.advance(self.machine)

    def leave_by_guard(self) -> None:
        here, guards = self.guards_here(self.machine), self.blueprints[self.machine].guards
        if not here:
            return
        places = self.choose.places(len(here), 2) if self.theme.name else range(len(here))
        passing = self.choose.some([here[place] for place in places], self.choose.pick((1, 1, 2)))
        self._arm_transition(passing[0]["to"])
        for guard in (*passing, *self.choose.some(guards, self.choose.pick((0, 0, 1)))):
            self.arm(self.machine, guard["when"], True, once=self.choose.percent(70))
        self.advance(self.machine)

    def calm_guards(self) -> None:
        for guard in self.choose.some(self.blueprints[self.machine].guards, 4):
            if self.model.hooks[guard["when"]].returns:
                self.script(guard["when"])

    def leave_by_go(self) -> None:
        to = self.target(self.machine)
        self._arm_transition(to)
        self.builder.send_clearing_hooks(self.go(self.machine, to))

    def revisit(self) -> None:
        route = (self.target(self.machine), self.current(self.machine))
        for leg in range(self.choose.between(2, 6)):
            self.builder.send_clearing_hooks(self.go(self.machine, route[leg % 2]))
            if self.choose.percent(60):
                self.advance(self.machine)

    def go_on_entering(self) -> None:
        machine, here, context = self.machine, self.current(self.machine), self.context()
        guard = self.choose.pick([None, None, *self.guards_here(self.machine)[:1]])
        through = guard["to"] if guard else self.target(machine)
        enter, update = self.state(machine, through).get("enter"), self.state(machine, here).get("update")
        if not enter or "fsm.reentrant" not in self.capabilities:
            return
        for handle in self.live_handles(machine) if not self.situations else ():
            self.send({"op": "release", "handle": handle})
        do = [self.go(machine, self.target(machine, through), context)]
        if self.choose.percent(40):
            do.insert(self.choose.pick((1, 1, 0)), self._call_on_another())
        self.script(enter, list(filter(None, do)), once=True)
        if guard:
            self.script(guard["when"], returns=True, once=True)
        elif update and self.choose.percent(50):
            self.script(update, returns=through, once=True)
        else:
            self.builder.send_clearing_hooks(self.go(machine, through, context))
            return
        self.advance(machine, context)

    def _call_on_another(self, context: str | None = None) -> Command:
        """Empty where there can be no other machine."""
        if len(self.blueprints) < 2:
            self.add_machine()
        others = [other for other in self.blueprints if other != self.machine]
        if not others:
            return {}
        other = self.choose.pick(others)
        if other not in self.running():
            return {"op": "start", "machine": other, "context": context or self.context()}
        if self.choose.percent(30):
            self.arm(
                other, self.state(other, self.current(other)).get("update"), self.target(other), once=True
            )
        calls = [self.go(other, self.target(other), context), self.update(other, context)] * 2
        if self.choose.percent(50):
            calls.append({"op": "release", "handle": self.listen(other)})
        return self.choose.pick(calls)

    def drive_another(self) -> None:
        """One hook of a transition uses a second machine, and the rest must not notice."""
        machine, (ours, theirs) = self.machine, self.choose.some(CONTEXTS, 2)
        if not (call := self._call_on_another(theirs)):
            return
        guards = self.guards_here(machine)
        guard = self.choose.pick(guards) if guards else None
        here, to = self.state(machine, self.current(machine)), guard["to"] if guard else self.target(machine)
        for _ in range(self.choose.pick((0, 1, 2))):
            self.listen(machine)
        listeners = [listener.hook for listener in self.model.machines[machine].listeners[:2]]
        earlier = [each["when"] for each in guards[: guards.index(guard)][:2]] if guard else []
        hooks = [
            here.get("update"),
            here.get("exit"),
            self.state(machine, to).get("enter"),
            *listeners,
            *earlier,
        ]
        for hook in self.choose.some(filter(None, hooks), 1):
            self.script(hook, [call], once=True)
        if guard:
            self.script(guard["when"], returns=True, once=True)
            self.advance(machine, ours)
        else:
            self.builder.send_clearing_hooks(self.go(machine, to, ours))

    def stay(self) -> None:
        here = self.current(self.machine)
        if "fsm.self-request" in self.situations:
            self.return_from_update(here, once=True)
        self.send(self.go(self.machine, here))

    def aim_wrongly(self) -> None:
        if self.choose.percent(50):
            self.return_from_update(self.unknown(self.machine), once=True)
        else:
            self.builder.send_clearing_hooks(self.go(self.machine, self.unknown(self.machine)))

    def add_listener(self) -> None:
        """Now and then with a function that another machine has, or that this one had."""
        known = [listener.hook for listener in self.model.handles.values()]
        self.listen(self.machine, self.choose.pick(known) if known and self.choose.percent(20) else None)

    def release(self) -> None:
        for handle in self.choose.some(self.live_handles(), self.choose.pick((1, 1, 2))):
            self.send({"op": "release", "handle": handle})

    def release_itself(self) -> None:
        for _ in range(self.choose.pick((0, 1, 3))):
            self.listen(self.machine)
        self.have_release_themselves(
            self.choose.some(self.live_handles(self.machine), self.choose.between(1, 2))
        )

    def have_release_themselves(self, handles: list[str]) -> None:
        if "fsm.reentrant" in self.capabilities:
            for handle in handles:
                self.script(self.model.handles[handle].hook, [{"op": "release", "handle": handle}], once=True)
        self.builder.send_clearing_hooks(self.go(self.machine, self.target(self.machine)))

    def inspect(self) -> None:
        self.take_snapshot(self.choose.pick(list(self.blueprints)))
        self.ask_is(self.machine)
        for snapshot in self.choose.some(self.model.snapshots, 1):
            self.send({"op": "reread", "snapshot": snapshot})

    def add_machine(self) -> None:
        waiting = [machine for machine in self.blueprints if machine not in self.running()]
        if waiting:
            self.start(waiting[0])
        elif len(self.blueprints) >= _MOST_MACHINES or "fsm.machines-apart" in self.model.allowed.failed:
            return
        elif self.choose.percent(55):
            twin = {"op": "twin", "machine": f"machine {len(self.blueprints) + 1}", "of": self.machine}
            self.introduce(twin, self.blueprints[self.machine])
        else:
            self.build(Theme())

    def build_wrongly(self) -> None:
        blueprint, wrong = self.blueprints[self.machine], self.unknown(self.machine)
        if wrong in self.model.machines[self.machine].definition.states:
            return
        part = self.choose.pick(("initial", "to", "to", "from") if wrong != "*" else ("initial", "to"))
        if part == "initial":
            blueprint = replace(blueprint, initial=wrong)
        else:
            source = self.choose.pick(("*", *blueprint.focus))
            guard = {
                "from": source,
                "to": self.target(self.machine),
                "when": self.new_hook("guard"),
                part: wrong,
            }
            guards = blueprint.guards[:299]
            guards.insert(self.choose.pick((len(guards), 0, len(guards) // 2)), guard)
            blueprint = replace(blueprint, guards=guards)
        self.send(blueprint.build(self.fresh("draft")))
