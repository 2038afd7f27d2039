"""Adapters that run outside the kit's process."""
