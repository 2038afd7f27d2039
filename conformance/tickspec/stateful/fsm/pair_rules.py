"""The rules of `FsmMachine` in which two machines might share something."""

from itertools import permutations

from hypothesis import strategies as st
from hypothesis.stateful import precondition, rule

from tickspec.model import names
from tickspec.stateful.fsm.hooks import Action, Goes, MovesAnotherMachine, Raises, scripts_for_another_machine
from tickspec.stateful.fsm.steps import FsmSteps
from tickspec.stateful.fsm.strategies import Cause, Definition, Machine, Place, State, causes, places

_STATES = names.FSM_STATES[:3]
_EVERY_WAY = Definition(_STATES, tuple(permutations(_STATES, 2)))


class PairRules(FsmSteps):
    def _start_a_pair(self, twins: bool, listening: bool) -> list[Machine]:
        """They are in different states, at different times. Empty where there cannot be two."""
        first = self.start_machine(self.build_machine(_EVERY_WAY))
        second = self.build_twin(first) if first and twins else self.build_machine(_EVERY_WAY)
        if not (first and second):
            return []
        self.start_machine(second, context="stranger")
        self.move(self.away(second), context="stranger")
        self.tick(first.name, 0.5)
        for machine in (first, second) * 3 * listening:
            self.listen_to(machine.name)
        return [first, second]

    @rule(twins=st.booleans(), cause=causes, inside=places, does=scripts_for_another_machine)
    def hook_drives_a_second_machine(
        self, twins: bool, cause: Cause, inside: Place, does: tuple[Action, ...]
    ) -> None:
        """fsm.machines-apart, fsm.context: the outer call goes on as if nothing had happened."""
        if pair := self._start_a_pair(twins, listening=True):
            if cause == "go" and inside in ("update", "guard"):
                cause = "guard"
            self.move(State(pair[0].name, _STATES[2]), cause, scripts={inside: does})
            for machine in pair:
                self.read_machine(machine)
                self.move(self.away(machine))
        self.flush()

    @rule(twins=st.booleans(), failing=st.sampled_from(["go", "update"]), cause=causes)
    def unknown_target_in_one_machine_leaves_the_other_alone(
        self, twins: bool, failing: Cause, cause: Cause
    ) -> None:
        """fsm.machines-apart, fsm.unknown-target"""
        if pair := self._start_a_pair(twins, listening=False):
            self.move(State(pair[0].name, names.UNKNOWN), failing)
            self.move(self.away(pair[1]), cause, scripts={"enter": [Goes()]})
            self.read_machine(pair[1])
        self.flush()

    @precondition(lambda self: self.declares("fsm.reentrant"))
    @rule(twins=st.booleans(), cause=causes, inner_goes_too=st.booleans())
    def enter_goes_and_drives_a_second_machine(self, twins: bool, cause: Cause, inner_goes_too: bool) -> None:
        """fsm.go-in-enter, fsm.machines-apart"""
        if pair := self._start_a_pair(twins, listening=False):
            outer, inner = pair
            if inner_goes_too and (enter := self.hook_of(inner.name, _STATES[0], "enter")):
                going = {"op": "go", "machine": inner.name, "context": "stranger", "to": _STATES[1]}
                self.script(enter, [going], once=True)
            self.move(
                State(outer.name, _STATES[2]), cause, scripts={"enter": [Goes(), MovesAnotherMachine()]}
            )
            for machine in pair:
                self.read_machine(machine)
        self.flush()

    @precondition(lambda self: self.enters_situations() and self.declares("throw"))
    @rule(inside=places, goes_first=st.booleans(), cause=causes)
    def new_machine_works_after_a_hook_has_thrown(
        self, inside: Place, goes_first: bool, cause: Cause
    ) -> None:
        """fsm.machines-apart: under every reading of fsm.hook-throws."""
        if old := self.start_machine(self.build_machine(_EVERY_WAY), listens_first=True):
            self.move(self.away(old), "guard", scripts={inside: [*[Goes()] * goes_first, Raises()]})
        if new := self.start_machine(self.build_machine(_EVERY_WAY)):
            self.move(self.away(new), cause, scripts={"enter": [Goes()]})
            self.read_machine(new)
        self.flush()
