"""The search for faults with generated cases."""

from tickspec.check.search.loop import run_generated

__all__ = ["run_generated"]
