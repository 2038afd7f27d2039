"""The two systems, each with its model, its moves and its way to name a broken rule."""

from dataclasses import dataclass

from tickspec.diagnose import blame_fsm, blame_state
from tickspec.diagnose.blame import Blame
from tickspec.fuzz.choices import Choices
from tickspec.fuzz.fsm.crowds import FsmMoves
from tickspec.fuzz.moves import GeneratorConfig, Moves
from tickspec.fuzz.state.moves import StateMoves
from tickspec.fuzz.themes import Theme
from tickspec.model.base import Model
from tickspec.model.fsm.commands import FsmModel
from tickspec.model.state.commands import StateModel


@dataclass(frozen=True)
class SystemDescription:
    name: str
    model: type[Model]
    moves: type[StateMoves] | type[FsmMoves]
    blame: Blame
    seeded_work: int
    """How many commands a default check puts to the model."""

    def open_case(self, config: GeneratorConfig, choices: Choices, theme: Theme) -> Moves[Model]:
        return self.moves(config, choices, theme)


SYSTEMS = {
    "state": SystemDescription("state", StateModel, StateMoves, blame_state.blame, 240_000),
    "fsm": SystemDescription("fsm", FsmModel, FsmMoves, blame_fsm.blame, 90_000),
}
ALL_SITUATIONS = frozenset(rule for system in SYSTEMS.values() for rule in system.model.SITUATIONS)
