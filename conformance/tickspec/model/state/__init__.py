"""The model of world states."""
