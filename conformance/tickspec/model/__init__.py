"""The semantics of both systems: what each command must come to, and by which rule."""
