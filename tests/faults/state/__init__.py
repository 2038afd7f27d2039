"""Faults of world states."""

from tests.faults.state import (
    callbacks,
    errors,
    ordering,
    pipeline,
    plugin,
    requests,
    schedule,
    scopes,
    throws,
    tokens,
    worlds,
)

__all__ = [
    "callbacks",
    "errors",
    "ordering",
    "pipeline",
    "plugin",
    "requests",
    "schedule",
    "scopes",
    "throws",
    "tokens",
    "worlds",
]
