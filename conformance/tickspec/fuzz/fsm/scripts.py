"""What the hooks of a seeded case do."""

from tickspec.fuzz.fsm.case import FsmCase
from tickspec.protocol import Command
from tickspec.protocol.declarations import ONLY_READS

_REPEATABLE = ONLY_READS | {"throw"}


def choose_script_style(case: FsmCase) -> None:
    """What the scripts of this case are made of."""
    case.script_parts = case.choose.weighted_pool({read_machine: 5, move_another: 3, change_listeners: 1})
    for situation, part in (
        ("fsm.hook-throws", throw),
        ("fsm.go-in-update", go_anywhere),
        ("fsm.run-to-completion", go_anywhere),
        ("fsm.on-change-snapshot", change_listeners),
    ):
        if situation in case.situations:
            case.script_parts += [part] * 10
            case.script_percent = 60


def set_script(
    case: FsmCase, machine: str, hook: str | None, returns: object = None, *, once: bool = False
) -> None:
    """Give the hook a result and, in some cases, something to do."""
    do: list[Command] = []
    if hook and case.choose.percent(case.script_percent):
        for _ in range(case.choose.pick((1, 1, 2))):
            do += case.choose.pick(case.script_parts)(case, machine)
            if do and do[-1]["op"] == "throw":
                break
    if hook and (do or returns):
        case.script(hook, do, returns, once or any(each["op"] not in _REPEATABLE for each in do))


def read_machine(case: FsmCase, machine: str) -> list[Command]:
    if "fsm.reentrant" not in case.capabilities or case.choose.percent(15):
        machine = case.choose.pick(case.running() or [machine])
    reads: tuple[Command, ...] = (
        {"op": "read", "machine": machine},
        {"op": "read", "machine": machine},
        {"op": "is", "machine": machine, "state": case.choose.pick(case.plans[machine].state_names)},
        {"op": "snapshot", "machine": machine, "snapshot": case.new_name("snapshot")},
    )
    return [case.choose.pick(reads)]


def move_another(case: FsmCase, machine: str) -> list[Command]:
    others = case.choose.some((other for other in case.running() if other != machine), 1)
    return [
        case.go(other, case.target(other)) if case.choose.percent(60) else case.update(other)
        for other in others
    ]


def change_listeners(case: FsmCase, machine: str) -> list[Command]:
    if case.choose.percent(50):
        return [{"op": "release", "handle": handle} for handle in case.choose.some(case.live_handles(), 1)]
    hook, handle = case.new_hook("listener"), case.new_name("handle")
    return [{"op": "listen", "machine": machine, "hook": hook, "handle": handle}]


def go_anywhere(case: FsmCase, machine: str) -> list[Command]:
    known = case.choose.pick(case.plans[machine].state_names)
    return [case.go(machine, case.unknown(machine) if case.choose.percent(10) else known)]


def throw(case: FsmCase, machine: str) -> list[Command]:
    return [{"op": "throw", "tag": case.new_name("error")}]
