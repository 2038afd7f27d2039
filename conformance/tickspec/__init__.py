"""A conformance kit for ECS world states and a ticked gameplay FSM."""

__version__ = "0.1.0"
