"""Model-written faults and variants that were scored once before they were read."""

from . import callbacks, fsm_transitions, fsm_updates, pipeline, plugin, scopes, tokens, variants

__all__ = [
    "callbacks",
    "fsm_transitions",
    "fsm_updates",
    "pipeline",
    "plugin",
    "scopes",
    "tokens",
    "variants",
]
