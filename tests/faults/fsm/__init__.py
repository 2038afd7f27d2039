"""Faults of the gameplay FSM."""

from tests.faults.fsm import (
    after_many_calls,
    building,
    caches,
    contexts,
    guards,
    inside_shoulds,
    listeners,
    sharing,
    statics,
    tables,
    transitions,
    updates,
)

__all__ = [
    "after_many_calls",
    "building",
    "caches",
    "contexts",
    "guards",
    "inside_shoulds",
    "listeners",
    "sharing",
    "statics",
    "tables",
    "transitions",
    "updates",
]
