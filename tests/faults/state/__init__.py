"""Faults of world states."""

from tests.faults.state import (
    callbacks,
    errors,
    lifetimes,
    ordering,
    pipeline,
    plugin,
    requests,
    residue,
    schedule,
    scopes,
    spelling,
    storage,
    systems,
    throws,
    tokens,
    worlds,
)

__all__ = [
    "callbacks",
    "errors",
    "lifetimes",
    "ordering",
    "pipeline",
    "plugin",
    "requests",
    "residue",
    "schedule",
    "scopes",
    "spelling",
    "storage",
    "systems",
    "throws",
    "tokens",
    "worlds",
]
