"""The enumerated cases of the FSM."""
