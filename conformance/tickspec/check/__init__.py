"""A run: its cases, their failures, and the verdict."""
