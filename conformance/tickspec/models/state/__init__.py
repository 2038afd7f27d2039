"""The model of ECS world states, and its moves."""
