"""The step vocabulary. Each phrase can be read and written, so any case can be a scenario."""
