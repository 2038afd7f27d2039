"""Enumerated cases, which depend on no seed."""
