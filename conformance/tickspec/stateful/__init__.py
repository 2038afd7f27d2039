"""The specification as Hypothesis state machines. In a test module:

class MyPort(FsmMachine):
    backend = ["node", "adapter.js"]

TestMyPort = MyPort.TestCase
"""

from typing import Any

from tickspec.stateful.base import ConformanceMachine
from tickspec.stateful.fsm.machine import FsmMachine
from tickspec.stateful.state.machine import WorldStateMachine
from tickspec.stateful.violation import RuleViolation

MACHINES: dict[str, Any] = {machine.system: machine for machine in (WorldStateMachine, FsmMachine)}

__all__ = ["MACHINES", "ConformanceMachine", "FsmMachine", "RuleViolation", "WorldStateMachine"]
