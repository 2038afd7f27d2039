"""Implementations that keep every MUST rule, and are as odd as that allows."""

from tests.faults.variants import combined, fsm_advisories, hosts, left_open, readings, state_advisories

__all__ = ["combined", "fsm_advisories", "hosts", "left_open", "readings", "state_advisories"]
