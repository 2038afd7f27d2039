"""`WorldStateMachine` and its strategies."""
