"""Faults and variants written by a model from the specification alone, without running the kit on them."""

from . import (
    fsm_definitions,
    fsm_listeners,
    fsm_transitions,
    fsm_updates,
    fsm_variants,
    state_callbacks,
    state_names,
    state_plugin,
    state_requests,
    state_scopes,
    state_variants,
)

__all__ = [
    "fsm_definitions",
    "fsm_listeners",
    "fsm_transitions",
    "fsm_updates",
    "fsm_variants",
    "state_callbacks",
    "state_names",
    "state_plugin",
    "state_requests",
    "state_scopes",
    "state_variants",
]
