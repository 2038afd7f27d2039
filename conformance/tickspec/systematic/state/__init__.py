"""The enumerated cases of world states."""
