"""The seeded generator of the FSM, put together from its parts."""

from tickspec.fuzz.fsm import machines
from tickspec.fuzz.fsm.actions import ACTIONS
from tickspec.fuzz.fsm.case import FsmCase
from tickspec.fuzz.generator import Generator

GENERATOR = Generator(machines.open_case, machines.pick_machine, ACTIONS, FsmCase.observe, machines.finish)
