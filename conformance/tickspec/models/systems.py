"""The two systems, each with its model, its moves and its way to name a broken rule."""

from collections.abc import Callable
from dataclasses import dataclass

from tickspec.models.choices import Choices
from tickspec.models.difference import Difference
from tickspec.models.draft import Draft
from tickspec.models.fsm import blame as fsm_blame
from tickspec.models.fsm.crowds import FsmMoves
from tickspec.models.fsm.model import FsmModel
from tickspec.models.model import Model
from tickspec.models.moves import Moves, Terrain
from tickspec.models.state import blame as state_blame
from tickspec.models.state.model import StateModel
from tickspec.models.state.moves import StateMoves
from tickspec.models.themes import Theme


@dataclass(frozen=True)
class System:
    name: str
    model: type[Model]
    moves: type[StateMoves] | type[FsmMoves]
    blame: Callable[[Draft[Model], Difference], str]

    def open_case(self, terrain: Terrain, choices: Choices, theme: Theme) -> Moves[Model]:
        return self.moves(terrain, choices, theme)


SYSTEMS = {
    "state": System("state", StateModel, StateMoves, state_blame.blame),
    "fsm": System("fsm", FsmModel, FsmMoves, fsm_blame.blame),
}
ALL_SITUATIONS = frozenset(rule for system in SYSTEMS.values() for rule in system.model.SITUATIONS)
