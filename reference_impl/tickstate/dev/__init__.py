"""Live inspection of a running app. See `python -m tickstate.dev --help`."""
