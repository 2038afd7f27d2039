"""The same moves as Hypothesis state machines."""

import sys
from collections.abc import Callable

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from tickspec.fuzz.choices import Choices, SeededChoices
from tickspec.fuzz.generator import GeneratedCase
from tickspec.fuzz.special_cases import SpecialCase
from tickspec.model.base import Model
from tickspec.model.case_builder import CaseBuilder, GeneratorConfig
from tickspec.systems import SystemDescription

# One draw for all the choices of a move, since a draw costs more than several commands do. It is longer than
# the constants that Hypothesis borrows from whatever modules are loaded, so one seed gives one report.
_TAPES = st.binary(min_size=52, max_size=52)


class DrawnChoices(Choices):
    """Takes a byte for each choice. A move that needs more goes on with the tape as its seed."""

    def __init__(self, tape: bytes) -> None:
        self._bytes, self._beyond = iter(tape), SeededChoices(tape.hex())

    def below(self, limit: int) -> int:
        byte = next(self._bytes, None) if 1 < limit <= 256 else None
        return self._beyond.below(limit) if byte is None else byte * limit // 256


def state_machine(
    system: SystemDescription, config: GeneratorConfig, check: Callable[[CaseBuilder[Model]], None]
) -> type[RuleBasedStateMachine]:
    """A machine with a rule for each move. `check` runs each finished case on a backend and judges it."""

    class Machine(RuleBasedStateMachine):
        moves: GeneratedCase[Model] | None = None

        @initialize(tape=_TAPES)
        def open_case(self, tape: bytes) -> None:
            choose = DrawnChoices(tape)
            rota = system.generator.size_limits + system.generator.edge_cases
            theme = SpecialCase(choose.pick(rota), choose.below(100)) if choose.percent(20) else SpecialCase()
            self.moves = system.generator.open_case(config, choose, theme)
            if theme.name:
                system.generator.send_special(self.moves)

        def teardown(self) -> None:
            # Hypothesis also calls this when it abandons a case.
            if self.moves and sys.exception() is None:
                system.generator.finish(self.moves)
                check(self.moves.builder)

    def as_rule(move: Callable[..., None]) -> Callable[..., None]:
        def make(machine: Machine, tape: bytes) -> None:
            assert machine.moves
            machine.moves.choose = DrawnChoices(tape)
            system.generator.act(machine.moves, move)

        make.__name__ = move.__name__
        return rule(tape=_TAPES)(make)

    rules = {move.__name__: as_rule(move) for move in system.generator.actions}
    return type(f"{system.name.title()}Machine", (Machine,), rules)
