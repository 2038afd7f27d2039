"""The gameplay FSM as a Hypothesis machine. Each docstring names the rules that the model judges there."""

from dataclasses import replace

from hypothesis import strategies as st
from hypothesis.stateful import MultipleResults, consumes, initialize, invariant, precondition, rule

from tickspec.model import names
from tickspec.stateful.fsm.hooks import (
    Action,
    Goes,
    ReadsMachine,
    scripts,
    scripts_in_situations,
)
from tickspec.stateful.fsm.name_rules import NameRules
from tickspec.stateful.fsm.pair_rules import PairRules
from tickspec.stateful.fsm.size_rules import SizeRules
from tickspec.stateful.fsm.steps import FsmSteps
from tickspec.stateful.fsm.strategies import (
    Cause,
    Definition,
    Machine,
    Place,
    State,
    causes,
    contexts,
    definitions,
    dts,
    handles,
    machines,
    places,
    snapshots,
    states,
)

_MOST_MACHINES = 4


def _has_room(self: FsmSteps) -> bool:
    return len(self.watched) < _MOST_MACHINES


class FsmMachine(PairRules, NameRules, SizeRules):
    """Building, updates, transitions, listeners and snapshots. Its bases have the rest."""

    # The Bundles, for the rules of a subclass.
    machines, states, handles, snapshots = machines, states, handles, snapshots

    @initialize(target=machines, definition=definitions, listens_first=st.booleans())
    def first_machine(self, definition: Definition, listens_first: bool) -> MultipleResults[Machine]:
        """fsm.build, fsm.start, fsm.start-enters, fsm.start-quiet"""
        return self.watch(self.start_machine(self.build_machine(definition), listens_first))

    @invariant()
    def every_machine_reads_as_the_model_says(self) -> None:
        """fsm.time, fsm.is, fsm.snapshot, fsm.machines-apart"""
        for machine in self.watched.values():
            self.read_machine(machine)
        self.flush()

    # Building

    @precondition(_has_room)
    @rule(target=machines, definition=definitions, listens_first=st.booleans(), context=contexts)
    def build_and_start(
        self, definition: Definition, listens_first: bool, context: str
    ) -> MultipleResults[Machine]:
        """fsm.build, fsm.start, fsm.machines-apart"""
        return self.watch(self.start_machine(self.build_machine(definition), listens_first, context))

    @precondition(_has_room)
    @rule(target=machines, of=machines, context=contexts)
    def build_from_the_same_definition(self, of: Machine, context: str) -> MultipleResults[Machine]:
        """fsm.machines-apart"""
        return self.watch(self.start_machine(self.build_twin(of), context=context))

    @rule(
        definition=definitions,
        where=st.sampled_from(["initial", "to", "from", "to, from *"]),
        name=st.sampled_from([names.UNKNOWN, "*", "constructor", "IDLE", "0", *names.FSM_STATES]),
        first=st.booleans(),
    )
    def build_with_an_unknown_name(self, definition: Definition, where: str, name: str, first: bool) -> None:
        """fsm.build-unknown: even after a sound definition of the same shape."""
        known = definition.states[-1]
        wrong = {"to": [(known, name)], "from": [(name, known)], "to, from *": [("*", name)]}.get(where, [])
        guards = (*wrong, *definition.guards) if first else (*definition.guards, *wrong)
        self.build_machine(replace(definition, guards=(*definition.guards, *[(known, known)] * len(wrong))))
        arguments = self.building(replace(definition, guards=guards))
        if where == "initial":
            arguments["initial"] = name
        self.send("machine", machine=self.new_name("draft"), **arguments)

    # Updates and transitions

    @rule(machine=machines, dt=dts, times=st.sampled_from([1, 2, 3]), context=contexts)
    def update(self, machine: Machine, dt: float, times: int, context: str) -> None:
        """fsm.update-once, fsm.time, fsm.time-includes-dt, fsm.guards-from, fsm.context"""
        for _ in range(times):
            self.tick(machine.name, dt, context)
        self.flush()

    @rule(to=states, cause=causes, dt=dts, context=contexts)
    def transition(self, to: State, cause: Cause, dt: float, context: str) -> None:
        """fsm.go, fsm.go-current, fsm.update-requests, fsm.hook-order, fsm.time-resets, fsm.one-step"""
        self.move(to, cause, dt, context)
        self.flush()

    @rule(to=states, cause=causes, dt=dts, inside=places, does=scripts, context=contexts)
    def transition_with_a_hook_that_acts(
        self, to: State, cause: Cause, dt: float, inside: Place, does: tuple[Action, ...], context: str
    ) -> None:
        """fsm.hook-order, fsm.context, fsm.machines-apart: the hook reads, or uses another machine."""
        self.move(to, cause, dt, context, {inside: does})
        self.flush()

    @rule(to=states, cause=causes, result=st.sampled_from([True, *names.FSM_STATES[:3]]))
    def results_of_other_hooks_mean_nothing(self, to: State, cause: Cause, result: object) -> None:
        """fsm.update-requests, fsm.on-change: `exit`, `enter` and a listener each return something."""
        self.move(to, cause, ignored_result=result)
        self.flush()

    @rule(
        machine=machines,
        passing=st.lists(st.integers(0, 7), min_size=1, max_size=3),
        dt=dts,
        returns=st.none() | states,
    )
    def first_passing_guard_wins(
        self, machine: Machine, passing: list[int], dt: float, returns: State | None
    ) -> None:
        """fsm.guards-in-order, fsm.wildcard, fsm.one-step. A name from `update` comes before them all."""
        guards = self.model.machines[machine.name].definition.guards
        hooks = [guards[place % len(guards)]["when"] for place in passing if guards]
        for hook in hooks:
            self.script(hook, returns=True)
        if returns and returns.name in machine.states:
            self.move(State(machine.name, returns.name), "update", dt)
        for _ in range(2):
            self.tick(machine.name, dt)
        for hook in hooks:
            self.script(hook)
        self.flush()

    @rule(to=states, cause=causes, legs=st.integers(2, 5), dt=dts)
    def go_back_and_forth(self, to: State, cause: Cause, legs: int, dt: float) -> None:
        """fsm.time-resets, fsm.on-change: a second visit is like the first."""
        route = (to, State(to.machine, self.model.machines[to.machine].current))
        for leg in range(legs):
            self.move(route[leg % 2], cause, dt)
            self.tick(to.machine, dt)
        self.flush()

    @rule(
        machine=machines,
        name=st.sampled_from([names.UNKNOWN, "*", "constructor", "IDLE", "0", "idle ", *names.FSM_STATES]),
        cause=st.sampled_from(["go", "update"]),
        dt=dts,
    )
    def unknown_target_throws(self, machine: Machine, name: str, cause: Cause, dt: float) -> None:
        """fsm.unknown-target"""
        self.move(State(machine.name, name), cause, dt)
        self.flush()

    @precondition(lambda self: self.declares("fsm.reentrant"))
    @rule(
        through=states,
        cause=causes,
        back=st.booleans(),
        reads_first=st.booleans(),
        times=st.sampled_from([1, 1, 1, 20]),
    )
    def single_go_from_enter(
        self, through: State, cause: Cause, back: bool, reads_first: bool, times: int
    ) -> None:
        """fsm.go-in-enter. With listeners, fsm.on-change inside fsm.run-to-completion's situation."""
        known = self.model.machines[through.machine]
        for handle, listener in list(self.model.handles.items()) if not self.enters_situations() else ():
            if listener.machine is known and not listener.released:
                self.queue("release", handle=handle)
        does = [*[ReadsMachine()] * reads_first, Goes("the old state" if back else "a third state")]
        for _ in range(times):
            self.move(through, cause, scripts={"enter": does})
        self.flush()

    # Listeners and snapshots

    @rule(target=handles, machine=machines, same_function_as=st.none() | st.integers(0, 3))
    def listen(self, machine: Machine, same_function_as: int | None) -> str:
        """fsm.on-change, fsm.on-change-order"""
        earlier = [listener.hook for listener in self.model.handles.values()][::-1]
        is_reused = same_function_as is not None and same_function_as < len(earlier)
        handle = self.listen_to(machine.name, earlier[same_function_as or 0] if is_reused else None)
        self.flush()
        return handle

    @rule(handle=consumes(handles))
    def release(self, handle: str) -> None:
        """fsm.on-change-unsubscribe"""
        self.send("release", handle=handle)

    @rule(
        machine=machines,
        which=st.lists(st.integers(0, 3), min_size=1, max_size=3, unique=True),
        by_themselves=st.booleans(),
    )
    def some_of_four_listeners_leave(self, machine: Machine, which: list[int], by_themselves: bool) -> None:
        """fsm.on-change, fsm.on-change-unsubscribe: the others hear that transition, and the next."""
        handles = [self.listen_to(machine.name) for _ in range(4)]
        for handle in (handles[place] for place in which if handles[place] in self.model.handles):
            if by_themselves:
                self.script(self.model.handles[handle].hook, [{"op": "release", "handle": handle}], once=True)
            else:
                self.queue("release", handle=handle)
        self.move(self.away(machine))
        self.listen_to(machine.name)
        self.move(self.away(machine))
        self.flush()

    @rule(target=snapshots, machine=machines)
    def take_snapshot(self, machine: Machine) -> str:
        """fsm.snapshot"""
        self.send("snapshot", machine=machine.name, snapshot=(snapshot := self.new_name("snapshot")))
        return snapshot

    @rule(snapshot=snapshots)
    def snapshot_stays_as_it_was(self, snapshot: str) -> None:
        """fsm.snapshot-detached"""
        self.send("reread", snapshot=snapshot)

    # Where only a SHOULD says what happens

    @precondition(lambda self: self.enters_situations())
    @rule(to=states, cause=causes, inside=places, does=scripts_in_situations, listeners=st.integers(0, 3))
    def hook_goes_throws_or_changes_listeners(
        self, to: State, cause: Cause, inside: Place, does: tuple[Action, ...], listeners: int
    ) -> None:
        """fsm.run-to-completion, fsm.go-in-update, fsm.hook-throws, fsm.on-change-snapshot"""
        for _ in range(listeners - len(self.model.machines[to.machine].listeners)):
            self.listen_to(to.machine)
        self.move(to, cause, scripts={inside: does})
        self.flush()

    @precondition(lambda self: self.enters_situations())
    @rule(machine=machines, cause=st.sampled_from(["update", "guard"]), dt=dts)
    def ask_for_the_current_state(self, machine: Machine, cause: Cause, dt: float) -> None:
        """fsm.self-request, fsm.self-guard"""
        here = State(machine.name, self.model.machines[machine.name].current)
        self.move(here, cause, dt, scripts={"enter": [ReadsMachine()]})
        self.flush()
