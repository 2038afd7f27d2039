"""Faults of the gameplay FSM."""

from tests.faults.fsm import (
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
    wear,
)

__all__ = [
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
    "wear",
]
