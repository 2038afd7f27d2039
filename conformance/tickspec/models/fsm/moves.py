"""The moves of a generated case of the FSM."""

from dataclasses import replace
from typing import Any, ClassVar

from tickspec.models.fsm.stage import Stage

_MOST_MACHINES = 4


class FsmMoves(Stage):
    MOVES: ClassVar[dict[str, int]] = {
        "tick": 7,
        "leave_by_update": 5,
        "leave_by_guard": 7,
        "leave_by_go": 6,
        "revisit": 2,
        "go_on_entering": 2,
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
    CROWDS = ("states", "guards", "listeners", "updates", "transitions", "turnover")
    COMPANIONS: ClassVar[dict[str, tuple[str, ...]]] = dict.fromkeys(
        ("fsm.hook-throws", "fsm.run-to-completion", "fsm.on-change-snapshot"), ("fsm.on-change-order",)
    )

    machine: str
    """The running machine that the move is about."""

    def make(self, move: str) -> None:
        if self._pick_machine():
            super().make(move)

    def _pick_machine(self) -> bool:
        # A failed rule can keep a machine from being built or started, and another may do better.
        if not self.running() and len(self.blueprints) < _MOST_MACHINES:
            self.build()
        running = self.running()
        self.machine = self.choose.pick(running) if running else ""
        return bool(running)

    def _guards_here(self) -> list[dict[str, Any]]:
        here = self.current(self.machine)
        return [guard for guard in self.blueprints[self.machine].guards if guard["from"] in (here, "*")]

    def _arm_transition(self, to: str) -> None:
        machine = self.machine
        self.arm(machine, self.state(machine, self.current(machine)).get("exit"))
        self.arm(machine, self.state(machine, to).get("enter"))
        for listener in self.model.machines[machine].listeners[-2:]:
            if self.choose.percent(50 if self.situations else 15):
                self.arm(machine, listener.hook)

    def tick(self) -> None:
        self.arm(self.machine, self.state(self.machine, self.current(self.machine)).get("update"))
        for _ in range(self.choose.pick((1, 1, 2, 3))):
            self.draft.insist(self.update(self.machine))

    def leave_by_update(self) -> None:
        to = self.target(self.machine)
        self._arm_transition(to)
        self._return_from_update(to, once=self.choose.percent(70))

    def _return_from_update(self, target: str, *, once: bool) -> None:
        hook = self.state(self.machine, self.current(self.machine)).get("update")
        if hook:
            for guard in self.choose.some(self._guards_here(), self.choose.pick((0, 0, 1))):
                self.script(guard["when"], returns=True, once=True)
            self.arm(self.machine, hook, target, once=once)
            self.draft.insist(self.update(self.machine))

    def leave_by_guard(self) -> None:
        here, guards = self._guards_here(), self.blueprints[self.machine].guards
        if not here:
            return
        places = self.choose.places(len(here), 2) if self.crowd else range(len(here))
        passing = self.choose.some([here[place] for place in places], self.choose.pick((1, 1, 2)))
        self._arm_transition(passing[0]["to"])
        for guard in (*passing, *self.choose.some(guards, self.choose.pick((0, 0, 1)))):
            self.arm(self.machine, guard["when"], True, once=self.choose.percent(70))
        self.draft.insist(self.update(self.machine))

    def calm_guards(self) -> None:
        for guard in self.choose.some(self.blueprints[self.machine].guards, 4):
            if self.model.hooks[guard["when"]].returns:
                self.script(guard["when"])

    def leave_by_go(self) -> None:
        to = self.target(self.machine)
        self._arm_transition(to)
        self.draft.insist(self.go(self.machine, to))

    def revisit(self) -> None:
        route = (self.target(self.machine), self.current(self.machine))
        for leg in range(self.choose.between(2, 6)):
            self.draft.insist(self.go(self.machine, route[leg % 2]))
            if self.choose.percent(60):
                self.draft.insist(self.update(self.machine))

    def go_on_entering(self) -> None:
        machine, here, context = self.machine, self.current(self.machine), self.context()
        guard = self.choose.pick([None, None, *self._guards_here()[:1]])
        through = guard["to"] if guard else self.target(machine)
        enter, update = self.state(machine, through).get("enter"), self.state(machine, here).get("update")
        if not enter or "fsm.reentrant" not in self.capabilities:
            return
        for handle in self.live_handles(machine) if not self.situations else ():
            self.send({"op": "release", "handle": handle})
        self.script(enter, [self.go(machine, self.target(machine, through), context)], once=True)
        if guard:
            self.script(guard["when"], returns=True, once=True)
        elif update and self.choose.percent(50):
            self.script(update, returns=through, once=True)
        else:
            self.draft.insist(self.go(machine, through, context))
            return
        self.draft.insist(self.update(machine, context))

    def stay(self) -> None:
        here = self.current(self.machine)
        if "fsm.self-request" in self.situations:
            self._return_from_update(here, once=True)
        self.send(self.go(self.machine, here))

    def aim_wrongly(self) -> None:
        if self.choose.percent(50):
            self._return_from_update(self.unknown(self.machine), once=True)
        else:
            self.draft.insist(self.go(self.machine, self.unknown(self.machine)))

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
        self._have_release_themselves(
            self.choose.some(self.live_handles(self.machine), self.choose.between(1, 2))
        )

    def _have_release_themselves(self, handles: list[str]) -> None:
        if "fsm.reentrant" in self.capabilities:
            for handle in handles:
                self.script(self.model.handles[handle].hook, [{"op": "release", "handle": handle}], once=True)
        self.draft.insist(self.go(self.machine, self.target(self.machine)))

    def inspect(self) -> None:
        self.take_snapshot(self.choose.pick(list(self.blueprints)))
        self.ask_is(self.machine)
        for snapshot in self.choose.some(self.model.snapshots, 1):
            self.send({"op": "reread", "snapshot": snapshot})

    def add_machine(self) -> None:
        waiting = [machine for machine in self.blueprints if machine not in self.running()]
        if waiting:
            self.start(waiting[0])
        elif len(self.blueprints) >= _MOST_MACHINES or "fsm.machines-apart" in self.model.bounds.failed:
            return
        elif self.choose.percent(55):
            twin = {"op": "twin", "machine": f"machine {len(self.blueprints) + 1}", "of": self.machine}
            self.introduce(twin, self.blueprints[self.machine])
        else:
            self.build()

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

    # The sizes that the rules promise. Many states and many guards come with the blueprint.

    def swell(self) -> None:
        if self._pick_machine():
            usual, self.choose = self.choose, self.choose.fork()
            getattr(self, f"_crowd_{self.crowd}")()
            self.choose = usual

    def _crowd_states(self) -> None:
        everyone = list(self.model.machines[self.machine].definition.states)
        self.listen(self.machine)
        for state in everyone if self.choose.percent(40) else self.blueprints[self.machine].focus:
            self.draft.insist(self.go(self.machine, state))
            self.send({"op": "read", "machine": self.machine})

    def _crowd_guards(self) -> None:
        for state in self.blueprints[self.machine].focus:
            self.draft.insist(self.go(self.machine, state))
            self.leave_by_guard()

    def _crowd_listeners(self) -> None:
        handles = [self.listen(self.machine) for _ in range(self.choose.size(self.model.left["listeners"]))]
        handles = [handle for handle in handles if handle in self.model.handles]
        self.leave_by_go()
        if handles:
            gone, *leaving = (handles[place] for place in self.choose.places(len(handles), 3))
            self.send({"op": "release", "handle": gone})
            self._have_release_themselves(leaving)
            self.leave_by_go()
        # Hundreds of calls in every later transition would only cost time.
        for handle in self.choose.some(handles, len(handles) - 2):
            self.send({"op": "release", "handle": handle})

    def _crowd_updates(self) -> None:
        self.calm_guards()
        for _ in range(self.choose.size(self.model.left["updates"]) - 20):
            if not self.draft.insist(self.update(self.machine)):
                break
        self.observe()

    def _crowd_transitions(self) -> None:
        self.listen(self.machine)
        with_updates = self.choose.percent(40)
        for _ in range(self.choose.size(self.model.left["updates"]) - 20):
            if not self.draft.insist(self.go(self.machine, self.target(self.machine))):
                break
            if with_updates:
                self.draft.insist(self.update(self.machine))
        self.observe()

    def _crowd_turnover(self) -> None:
        """Listeners come and go, so counters grow and ids are used again while few are alive."""
        self.listen(self.machine)
        for _ in range(self.choose.size(self.model.left["listeners"]) - 4):
            self.send({"op": "release", "handle": self.listen(self.machine)})
        self.listen(self.machine)
        self.leave_by_go()
