"""The plumbing of a Python backend. Subclass `StateCalls`, `FsmCalls` or both, and hand them to `Adapter`."""

from tickspec.adapter.adapter import Adapter
from tickspec.adapter.calls import ErrorResult, FsmCalls, FsmDefinition, Guard, Hooks, StateCalls

__all__ = ["Adapter", "ErrorResult", "FsmCalls", "FsmDefinition", "Guard", "Hooks", "StateCalls"]
