"""The one description of each system: its model, its generators and its way to name a broken rule."""

from dataclasses import dataclass
from typing import Any

from tickspec.diagnose import blame_fsm, blame_state
from tickspec.diagnose.blame import Blame
from tickspec.fuzz.fsm import generator as fsm_generator
from tickspec.fuzz.generator import Generator
from tickspec.fuzz.state import generator as state_generator
from tickspec.model.base import Model
from tickspec.model.case_builder import CaseBuilder, GeneratorConfig
from tickspec.model.fsm.commands import FsmModel
from tickspec.model.state.commands import StateModel
from tickspec.systematic.case import Alphabet
from tickspec.systematic.fsm import alphabet as fsm_alphabet
from tickspec.systematic.state import alphabet as state_alphabet


@dataclass(frozen=True, eq=False)
class SystemDescription:
    name: str
    model: type[Model]
    generator: Generator[Any]
    alphabet: Alphabet[Any]
    blame: Blame
    seeded_work: int
    """How many commands a default check puts to the model."""

    def seeded_case(self, config: GeneratorConfig, seed: int, number: int) -> CaseBuilder[Model]:
        return self.generator.seeded_case(config, f"{self.name} {seed} {number}")


SYSTEMS = {
    "state": SystemDescription(
        "state", StateModel, state_generator.GENERATOR, state_alphabet.ALPHABET, blame_state.blame, 46_000
    ),
    "fsm": SystemDescription(
        "fsm", FsmModel, fsm_generator.GENERATOR, fsm_alphabet.ALPHABET, blame_fsm.blame, 20_000
    ),
}
ALL_SITUATIONS = frozenset(rule for system in SYSTEMS.values() for rule in system.model.SITUATIONS)
