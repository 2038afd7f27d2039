"""What holds under every reading of the SHOULDs, judged on a backend's own trace and its own answers.

A model predicts one reading, the reference's. Once a backend has taken another, the model cannot say what
comes next, and these invariants judge the MUSTs that still apply.
"""

from tickspec.invariants.monitor import Monitor, first_violation
from tickspec.invariants.violation import Violation

__all__ = ["Monitor", "Violation", "first_violation"]
