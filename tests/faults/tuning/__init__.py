"""Model-written faults that the generators were extended for. Each stands for a kind."""

from . import fsm_calls, fsm_definitions, state_names, state_plugin, state_requests, state_scopes

__all__ = ["fsm_calls", "fsm_definitions", "state_names", "state_plugin", "state_requests", "state_scopes"]
