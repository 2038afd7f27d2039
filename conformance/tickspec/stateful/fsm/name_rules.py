"""The rules of `FsmMachine` that try hard names."""

from itertools import permutations

from hypothesis.stateful import MultipleResults, precondition, rule

from tickspec.model.fsm.transitions import OPEN_NAMES
from tickspec.stateful.fsm.steps import FsmSteps
from tickspec.stateful.fsm.strategies import Definition, Machine, State, machines
from tickspec.stateful.strategies import separators, similar_names


class NameRules(FsmSteps):
    @precondition(lambda self: self.is_short())
    @rule(target=machines, similar=similar_names)
    def similar_names_stay_apart(self, similar: tuple[str, ...]) -> MultipleResults[Machine]:
        """fsm.any-text: every state is reached, and the one that is left out stays unknown."""
        *states, left_out = (name for name in similar if name not in OPEN_NAMES)
        definition = Definition(tuple(states), tuple(permutations(states[:4], 2)))
        machines = self.take_every_guard(self.build_machine(definition))
        for machine in machines.values:
            for state in (*states, left_out):
                self.move(State(machine.name, state), "update")
                self.move(State(machine.name, left_out))
        self.flush()
        return machines

    @precondition(lambda self: self.is_short())
    @rule(target=machines, separator=separators)
    def joined_names_stay_apart(self, separator: str) -> MultipleResults[Machine]:
        """fsm.any-text: from "a" to "b:c" is not from "a:b" to "c"."""
        guards = ((f"idle{separator}and", "chase"), ("idle", f"and{separator}chase"))
        return self.take_every_guard(self.build_machine(Definition((*guards[0], *guards[1]), guards)))
