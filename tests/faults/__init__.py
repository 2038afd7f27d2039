"""Implementations that are wrong on purpose, and odd ones that are right: the measure of the kit.

They are written from the rules alone. Each is a subclass of a sound implementation that overrides a seam.
"""

from tests.faults import fsm, independent, state, variants
from tests.faults.registry import FAULTS, VARIANTS, Specimen

__all__ = ["FAULTS", "VARIANTS", "Specimen", "fsm", "independent", "state", "variants"]
