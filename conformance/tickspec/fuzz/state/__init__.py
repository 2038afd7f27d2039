"""Seeded cases of world states."""
