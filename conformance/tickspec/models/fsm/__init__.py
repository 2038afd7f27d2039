"""The model of the ticked FSM, and its moves."""
