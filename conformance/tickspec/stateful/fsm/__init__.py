"""`FsmMachine` and its strategies."""
