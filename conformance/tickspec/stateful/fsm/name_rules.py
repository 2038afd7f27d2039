"""The rules of `FsmMachine` that try hard names."""

from itertools import permutations

from hypothesis.stateful import rule

from tickspec.model.fsm.transitions import OPEN_NAMES
from tickspec.stateful.fsm.hooks import Goes
from tickspec.stateful.fsm.steps import FsmSteps
from tickspec.stateful.fsm.strategies import Definition, State
from tickspec.stateful.strategies import separators, similar_names


class NameRules(FsmSteps):
    @rule(similar=similar_names)
    def similar_names_stay_apart(self, similar: tuple[str, ...]) -> None:
        """fsm.any-text: every state is reached in every way, and the one that is left out stays unknown."""
        *states, left_out = (name for name in similar if name not in {*OPEN_NAMES, "*"})
        definition = Definition(tuple(states), tuple(permutations(states[:3], 2)))
        if machine := self.start_machine(self.build_machine(definition)):
            self.read_machine(machine)
            self.take_every_guard(machine)
            for state in (*states, left_out):
                self.move(State(machine.name, state), "update")
                self.move(State(machine.name, left_out))
                self.move(self.away(machine), scripts={"enter": [Goes("the old state")]})
                self.read_machine(machine)
        self.flush()

    @rule(joined_by=separators)
    def joined_names_stay_apart(self, joined_by: list[str]) -> None:
        """fsm.any-text: from "a" to "b:c" is not from "a:b" to "c"."""
        for separator in joined_by:
            guards = ((f"idle{separator}and", "chase"), ("idle", f"and{separator}chase"))
            definition = Definition((*guards[0], *guards[1]), guards)
            if machine := self.start_machine(self.build_machine(definition), listens_first=True):
                self.take_every_guard(machine)
        self.flush()
