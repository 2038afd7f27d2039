"""The model of the FSM."""
