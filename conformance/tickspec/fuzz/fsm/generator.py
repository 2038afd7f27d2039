"""The seeded generator of the FSM, put together from its parts."""

from tickspec.fuzz.fsm import definitions, edge_cases, machines, size_limits
from tickspec.fuzz.fsm.actions import ACTIONS
from tickspec.fuzz.fsm.case import FsmCase
from tickspec.fuzz.generator import Generator

_SIZE_LIMITS = {
    "states": size_limits.many_states,
    "guards": size_limits.many_guards,
    "listeners": size_limits.many_listeners,
    "updates": size_limits.many_updates,
    "transitions": size_limits.many_transitions,
    "replacements": size_limits.many_replacements,
}
_EDGE_CASES = {
    "nested_machines": edge_cases.nested_machines,
    "joined_names": edge_cases.joined_names,
    "similar_names": edge_cases.similar_names,
}


def _send_special(case: FsmCase) -> None:
    if case.first_machine and case.first_machine in case.running():
        case.machine = case.first_machine
        (_SIZE_LIMITS | _EDGE_CASES)[case.special.name](case)


GENERATOR = Generator(
    open_case=machines.open_case,
    prepare=machines.pick_machine,
    actions=ACTIONS,
    observe=FsmCase.observe,
    finish=machines.finish,
    size_limits=tuple(_SIZE_LIMITS),
    edge_cases=definitions.EDGE_CASES,
    send_special=_send_special,
)
