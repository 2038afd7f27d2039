"""Cases generated from a seed."""
