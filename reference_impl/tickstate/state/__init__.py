"""World states: tokens, deferred transitions, scoped entities and callbacks."""
