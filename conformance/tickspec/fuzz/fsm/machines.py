"""The start and end of a seeded case, and the building and starting of its machines."""

from tickspec.fuzz.choices import Choices
from tickspec.fuzz.fsm.case import FsmCase
from tickspec.fuzz.fsm.definitions import MachinePlan, draw_machine
from tickspec.fuzz.fsm.scripts import choose_script_style, set_script
from tickspec.model.case_builder import GeneratorConfig
from tickspec.protocol import Command

MOST_MACHINES = 4


def open_case(config: GeneratorConfig, choices: Choices) -> FsmCase:
    case = FsmCase(config, choices)
    choose_script_style(case)
    build(case)
    return case


def finish(case: FsmCase) -> None:
    for machine in case.running():
        case.advance(machine)
        case.send({"op": "read", "machine": machine})
        case.builder.send_clearing_hooks(case.go(machine, case.target(machine)))
    case.observe()
    for machine in case.plans:
        case.take_snapshot(machine)


def pick_machine(case: FsmCase) -> bool:
    # A failed rule can keep a machine from being built or started, and another may do better.
    if not case.running() and len(case.plans) < MOST_MACHINES:
        build(case)
    running = case.running()
    case.machine = case.choose.pick(running) if running else ""
    return bool(running)


def build(case: FsmCase) -> None:
    plan = draw_machine(case.choose, case.new_hook, case.model.limit)
    send_machine(case, plan.build(f"machine {len(case.plans) + 1}"), plan)


def send_machine(case: FsmCase, building: Command, plan: MachinePlan) -> None:
    machine = building["machine"]
    if not case.send(building):
        return
    case.plans[machine] = plan
    if case.choose.percent(25):
        case.take_snapshot(machine)
    if case.choose.percent(25):
        case.listen(machine)
    if len(case.plans) == 1 or case.choose.percent(70):
        start(case, machine)


def start(case: FsmCase, machine: str) -> None:
    if case.choose.percent(case.script_percent):
        set_script(case, machine, case.state(machine, case.plans[machine].initial).get("enter"))
    case.builder.send_clearing_hooks({"op": "start", "machine": machine, "context": case.context()})
