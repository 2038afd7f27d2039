"""What a falsifying example names. To paste one into a test, import all of this module."""

from tickspec.stateful.fsm.hooks import (
    AddsListener,
    Goes,
    MovesAnotherMachine,
    Raises,
    ReadsMachine,
    ReleasesListener,
)
from tickspec.stateful.fsm.strategies import Definition, State
from tickspec.stateful.state.callbacks import (
    AddsCallback,
    Callback,
    DefinesToken,
    LooksForEntities,
    Reads,
    Releases,
    ReplacesAnEntity,
    Requests,
    ScopesAnEntity,
    Spawns,
    Throws,
)
from tickspec.stateful.state.strategies import Variant

__all__ = [
    "AddsCallback",
    "AddsListener",
    "Callback",
    "DefinesToken",
    "Definition",
    "Goes",
    "LooksForEntities",
    "MovesAnotherMachine",
    "Raises",
    "Reads",
    "ReadsMachine",
    "Releases",
    "ReleasesListener",
    "ReplacesAnEntity",
    "Requests",
    "ScopesAnEntity",
    "Spawns",
    "State",
    "Throws",
    "Variant",
]
