"""Faults of the gameplay FSM."""

from tests.faults.fsm import building, contexts, guards, listeners, sharing, transitions, updates

__all__ = ["building", "contexts", "guards", "listeners", "sharing", "transitions", "updates"]
