"""The themes of the FSM: the sizes that the rules promise, and drills. Each has its blueprint."""

from dataclasses import replace
from itertools import product
from typing import Any

from tickspec.fuzz.fsm import blueprint
from tickspec.fuzz.fsm.moves import UsualMoves
from tickspec.fuzz.fsm.stage import CONTEXTS
from tickspec.protocol import Command


class FsmMoves(UsualMoves):
    CROWDS = ("states", "guards", "listeners", "updates", "transitions", "turnover")
    DRILLS = blueprint.DRILLS

    def swell(self) -> None:
        if self.themed and self.themed in self.running():
            self.machine = self.themed
            getattr(self, f"_swell_{self.theme.name}")()

    def _take(self, guard: dict[str, Any]) -> None:
        self.builder.send_clearing_hooks(self.go(self.machine, guard["from"]))
        self.script(guard["when"], returns=True, once=True)
        self.advance(self.machine)

    def _swell_relays(self) -> None:
        """Each kind of hook moves a second machine in each way, which shows whatever the two share."""
        machine, count = self.machine, len(self.blueprints)
        self.build(self.theme)
        if len(self.blueprints) == count:
            return
        self.start(other := list(self.blueprints)[-1])
        self.listen(other)
        listener = self.model.handles.get(self.listen(machine))
        for role, way in product(range(5), ("go", "update", "guard", "stay")):
            first, last = self.guards_here(machine)
            here, there = self.state(machine, self.current(machine)), self.state(machine, last["to"])
            hooks = (here["update"], first["when"], here["exit"], there["enter"], listener and listener.hook)
            if hook := hooks[role]:
                self.script(hook, [self._moving(other, way)], once=True)
            self.script(last["when"], returns=True, once=True)
            self.advance(machine, CONTEXTS[0])
            self.observe()

    def _moving(self, machine: str, way: str) -> Command:
        if way == "go":
            return self.go(machine, self.target(machine), CONTEXTS[1])
        if way == "update":
            update = self.state(machine, self.current(machine))["update"]
            self.script(update, returns=self.target(machine), once=True)
        elif way == "guard":
            self.script(self.choose.pick(self.guards_here(machine))["when"], returns=True, once=True)
        return self.update(machine, CONTEXTS[1])

    def _swell_collisions(self) -> None:
        self.listen(self.machine)
        for guard in self.blueprints[self.machine].guards:
            self._take(guard)

    def _swell_lookalikes(self) -> None:
        self._swell_collisions()
        known = self.blueprints[self.machine]
        for name in known.focus:
            self.return_from_update(name, once=True)
            self.ask_is(self.machine)
        for state in known.states:
            alone = blueprint.Blueprint(state["name"], [state], [], [])
            self.send(alone.build(loner := self.fresh("loner")))
            self.send({"op": "start", "machine": loner, "context": self.context()})
            for stranger in known.focus:
                self.send(self.go(loner, stranger))
            for stranger in self.choose.some([n for n in known.focus if n != state["name"]], 2):
                guard = {"from": state["name"], "to": state["name"], "when": state["update"]}
                for wrong in (
                    replace(alone, initial=stranger),
                    *(replace(alone, guards=[{**guard, end: stranger}]) for end in ("from", "to")),
                ):
                    self.send(wrong.build(self.fresh("draft")))

    def _swell_states(self) -> None:
        self.listen(self.machine)
        ring = self.blueprints[self.machine]
        for guard in ring.guards:
            self._take(guard)
            if guard["to"] in ring.focus:
                self.ask_is(self.machine)
                self.take_snapshot(self.machine)
        for state in self.choose.some(ring.states, len(ring.states)):
            if self.theme.turn % 2:
                self.return_from_update(state["name"], once=True)
            else:
                self.builder.send_clearing_hooks(self.go(self.machine, state["name"]))

    def _swell_guards(self) -> None:
        for state in self.blueprints[self.machine].focus:
            self.builder.send_clearing_hooks(self.go(self.machine, state))
            self.advance(self.machine)
            self.leave_by_guard()

    def _swell_listeners(self) -> None:
        handles = [
            self.listen(self.machine)
            for _ in range(self.theme.size(self.choose, self.model.left["listeners"]))
        ]
        handles = [handle for handle in handles if handle in self.model.handles]
        self.leave_by_go()
        if handles:
            gone, *leaving = (handles[place] for place in self.choose.places(len(handles), 3))
            self.send({"op": "release", "handle": gone})
            self.have_release_themselves(leaving)
            self.leave_by_go()
        # Hundreds of calls in every later transition would only cost time.
        for handle in self.choose.some(handles, len(handles) - 2):
            self.send({"op": "release", "handle": handle})

    def _swell_updates(self) -> None:
        for hook in list(self.model.hooks):
            self.script(hook)
        for _ in range(self.theme.size(self.choose, self.model.left["updates"]) - 20):
            if not self.advance(self.machine):
                break
        self.observe()

    def _swell_transitions(self) -> None:
        self.listen(self.machine)
        with_updates = self.theme.in_turn((True, False))
        for _ in range(self.theme.size(self.choose, self.model.left["updates"]) - 20):
            if not self.builder.send_clearing_hooks(self.go(self.machine, self.target(self.machine))):
                break
            if with_updates:
                self.advance(self.machine)
        self.observe()

    def _swell_turnover(self) -> None:
        """Listeners come and go, so counters grow and ids are used again while few are alive."""
        self.listen(self.machine)
        for _ in range(self.theme.size(self.choose, self.model.left["listeners"]) - 4):
            self.send({"op": "release", "handle": self.listen(self.machine)})
        self.listen(self.machine)
        self.leave_by_go()
