"""Adapters to start from: `tickspec new` copies one of the two folders here."""

from tickspec.starters.writing import write_starter

__all__ = ["write_starter"]
