"""The same moves as Hypothesis state machines."""

import sys
from collections.abc import Callable
from functools import cache

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from tickspec.models.choices import Choices
from tickspec.models.draft import Draft
from tickspec.models.model import Model
from tickspec.models.moves import Moves, Terrain
from tickspec.models.systems import System
from tickspec.models.themes import Theme

# Hypothesis mixes larger constants from whatever modules are loaded into its draws, and then one seed
# would not give one report.
_WIDEST_DRAW = 100


@cache
def _integers_below(limit: int) -> st.SearchStrategy[int]:
    return st.integers(0, limit - 1)


class DrawnChoices(Choices):
    def __init__(self, data: st.DataObject) -> None:
        self._draw = data.draw

    def below(self, limit: int) -> int:
        if limit > _WIDEST_DRAW:
            return (self.below(-(-limit // _WIDEST_DRAW)) * _WIDEST_DRAW + self.below(_WIDEST_DRAW)) % limit
        return self._draw(_integers_below(limit)) if limit > 1 else 0


def state_machine(
    system: System, terrain: Terrain, check: Callable[[Draft[Model]], None]
) -> type[RuleBasedStateMachine]:
    """A machine with a rule for each move. `check` runs each finished case on a backend and judges it."""

    class Machine(RuleBasedStateMachine):
        moves: Moves[Model] | None = None

        @initialize(data=st.data())
        def open_case(self, data: st.DataObject) -> None:
            choose = DrawnChoices(data)
            rota = system.moves.CROWDS + system.moves.DRILLS
            theme = Theme(choose.pick(rota), choose.below(_WIDEST_DRAW)) if choose.percent(20) else Theme()
            self.ending = choose.fork()
            self.moves = system.open_case(terrain, choose, theme)
            if theme.name:
                self.moves.swell()

        def teardown(self) -> None:
            # Hypothesis also calls this when it abandons a case, and allows no draws here.
            if self.moves and sys.exception() is None:
                self.moves.choose = self.ending
                self.moves.finish()
                check(self.moves.draft)

    def as_rule(move: str) -> Callable[[Machine], None]:
        def make(machine: Machine) -> None:
            assert machine.moves
            machine.moves.make(move)

        make.__name__ = move
        return rule()(make)

    rules = {move: as_rule(move) for move in system.moves.MOVES}
    return type(f"{system.name.title()}Machine", (Machine,), rules)
