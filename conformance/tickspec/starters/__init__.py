"""Adapters to start from. Each folder here that has a `starter.toml` is one that `tickspec new` writes."""

from tickspec.starters.manifest import starter_names
from tickspec.starters.writing import write_starter

__all__ = ["starter_names", "write_starter"]
