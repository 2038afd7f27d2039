"""Implementations that are wrong on purpose, and odd ones that are right: the measure of the kit.

They are written from the rules alone. Each is a subclass of the baseline, and overrides a method or two.
"""

from tests.faults import fsm, held_out, independent, state, tuning, variants
from tests.faults.registry import FAULTS, VARIANTS, PlantedBackend

__all__ = [
    "FAULTS",
    "VARIANTS",
    "PlantedBackend",
    "fsm",
    "held_out",
    "independent",
    "state",
    "tuning",
    "variants",
]
