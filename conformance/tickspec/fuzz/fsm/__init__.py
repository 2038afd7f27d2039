"""Seeded cases of the FSM."""
