"""The rules of `FsmMachine` that reach a size."""

from itertools import pairwise

from hypothesis import strategies as st
from hypothesis.stateful import MultipleResults, precondition, rule

from tickspec.model import names
from tickspec.stateful.fsm.steps import FsmSteps
from tickspec.stateful.fsm.strategies import Definition, Machine, State, machines
from tickspec.stateful.strategies import notable, rooms, sizes


class SizeRules(FsmSteps):
    @precondition(lambda self: self.is_short())
    @rule(target=machines, count=sizes(300))
    def many_states(self, count: int) -> MultipleResults[Machine]:
        """fsm.guards-from, fsm.is: a ring of states, each with a guard to the next."""
        ring = rooms(min(count, self.model.limit("states"), self.model.limit("guards")))
        definition = Definition(ring, tuple(pairwise((*ring, ring[0]))), "shared")
        if machine := self.start_machine(self.build_machine(definition, notable(ring))):
            self.take_every_guard(machine)
            self.move(State(machine.name, ring[-1][:-1]))
        return self.watch(machine)

    @precondition(lambda self: self.is_short())
    @rule(count=sizes(300), wildcards=st.booleans())
    def many_guards(self, count: int, wildcards: bool) -> None:
        """fsm.guards-in-order, fsm.wildcard: only the last passes."""
        sources = ("idle", "*") if wildcards else ("idle",)
        guards = tuple(
            (sources[n % len(sources)], "chase") for n in range(min(count, self.model.limit("guards")))
        )
        arguments, name = (
            self.building(Definition(("idle", "chase"), guards, "none")),
            self.new_name("machine"),
        )
        self.queue("machine", machine=name, **arguments)
        self.queue("start", machine=name, context="hero")
        self.script(arguments["transitions"][-1]["when"], returns=True)
        self.tick(name, 1.0)
        self.send("read", machine=name)

    @precondition(lambda self: self.is_short())
    @rule(machine=machines, count=sizes(280))
    def many_listeners(self, machine: Machine, count: int) -> None:
        """fsm.on-change, fsm.on-change-unsubscribe"""
        handles = [self.listen_to(machine.name) for _ in range(min(count, self.model.left["listeners"]))]
        self.move(self.away(machine))
        for handle in handles[:-1]:
            self.queue("release", handle=handle)
        self.move(self.away(machine))
        self.flush()

    @precondition(lambda self: self.is_short())
    @rule(machine=machines, count=sizes(600), dt=st.sampled_from([1 / 64, 260.0]), moving=st.booleans())
    def many_updates(self, machine: Machine, count: int, dt: float, moving: bool) -> None:
        """fsm.time. With a transition after each, fsm.hook-order."""
        for _ in range(min(count, self.model.left["updates"] - 100)):
            self.tick(machine.name, dt)
            if moving:
                self.queue("go", machine=machine.name, context="hero", to=self.away(machine).name)
        self.flush()

    @precondition(lambda self: self.is_short())
    @rule(count=sizes(300), source=st.sampled_from(["idle", "*"]))
    def many_updates_without_a_hook(self, count: int, source: str) -> None:
        """fsm.time, fsm.go-current, fsm.wildcard: the time still grows, and a guard is still asked."""
        for guards in ((), ((source, "chase"),)):
            if machine := self.start_machine(
                self.build_machine(Definition(("idle", "chase"), guards, "none"))
            ):
                for _ in range(min(count, self.model.left["updates"] - 100)):
                    self.tick(machine.name, 1 / 64)
                self.move(State(machine.name, "idle"))
                self.read_machine(machine)
        self.flush()

    @precondition(lambda self: self.is_short())
    @rule(machine=machines, count=sizes(300))
    def many_unknown_targets(self, machine: Machine, count: int) -> None:
        """fsm.unknown-target"""
        for _ in range(count):
            self.move(State(machine.name, names.UNKNOWN))
        self.flush()
