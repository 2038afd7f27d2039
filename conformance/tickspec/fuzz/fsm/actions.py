"""The usual actions of a seeded case of the FSM."""

from collections.abc import Callable
from dataclasses import replace

from tickspec.fuzz.fsm.case import CONTEXTS, FsmCase
from tickspec.fuzz.fsm.machines import MOST_MACHINES, build, send_machine, start
from tickspec.fuzz.fsm.scripts import set_script
from tickspec.protocol import Command


def _script_transition(case: FsmCase, to: str) -> None:
    machine = case.machine
    # Only `update` can ask for anything by its result. False is left out: it is how some languages fail.
    ignored = case.choose.pick((case.target(machine, to), True)) if case.choose.percent(12) else None
    set_script(
        case, machine, case.state(machine, case.current(machine)).get("exit"), ignored, once=bool(ignored)
    )
    set_script(case, machine, case.state(machine, to).get("enter"), ignored, once=bool(ignored))
    for listener in case.model.machines[machine].listeners[-2:]:
        if ignored or case.choose.percent(50 if case.situations else 15):
            set_script(case, machine, listener.hook, ignored, once=bool(ignored))


def run_updates(case: FsmCase) -> None:
    set_script(case, case.machine, case.state(case.machine, case.current(case.machine)).get("update"))
    for _ in range(case.choose.pick((1, 1, 2, 3))):
        case.advance(case.machine)


def leave_by_update(case: FsmCase) -> None:
    to = case.target(case.machine)
    _script_transition(case, to)
    return_from_update(case, to, once=case.choose.percent(70))


def return_from_update(case: FsmCase, target: str, *, once: bool) -> None:
    hook = case.state(case.machine, case.current(case.machine)).get("update")
    if hook:
        for guard in case.choose.some(case.guards_here(case.machine), case.choose.pick((0, 0, 1))):
            case.script(guard["when"], returns=True, once=True)
        set_script(case, case.machine, hook, target, once=once)
        case.advance(case.machine)


def leave_by_guard(case: FsmCase) -> None:
    here, guards = case.guards_here(case.machine), case.plans[case.machine].guards
    if not here:
        return
    passing = case.choose.some(here, case.choose.pick((1, 1, 2)))
    _script_transition(case, passing[0]["to"])
    for guard in (*passing, *case.choose.some(guards, case.choose.pick((0, 0, 1)))):
        set_script(case, case.machine, guard["when"], True, once=case.choose.percent(70))
    case.advance(case.machine)


def reset_guards(case: FsmCase) -> None:
    for guard in case.choose.some(case.plans[case.machine].guards, 4):
        if case.model.hooks[guard["when"]].returns:
            case.script(guard["when"])


def leave_by_go(case: FsmCase) -> None:
    to = case.target(case.machine)
    _script_transition(case, to)
    case.builder.send_clearing_hooks(case.go(case.machine, to))


def revisit(case: FsmCase) -> None:
    route = (case.target(case.machine), case.current(case.machine))
    for step in range(case.choose.between(2, 6)):
        case.builder.send_clearing_hooks(case.go(case.machine, route[step % 2]))
        if case.choose.percent(60):
            case.advance(case.machine)


def go_on_entering(case: FsmCase) -> None:
    machine, here, context = case.machine, case.current(case.machine), case.context()
    guard = case.choose.pick([None, None, *case.guards_here(case.machine)[:1]])
    middle = guard["to"] if guard else case.target(machine)
    enter, update = case.state(machine, middle).get("enter"), case.state(machine, here).get("update")
    if not enter or "fsm.reentrant" not in case.capabilities:
        return
    for handle in case.live_handles(machine) if not case.situations else ():
        case.send({"op": "release", "handle": handle})
    do = [case.go(machine, case.target(machine, middle), context)]
    if case.choose.percent(40):
        do.insert(case.choose.pick((1, 1, 0)), _call_on_another(case))
    case.script(enter, list(filter(None, do)), once=True)
    if guard:
        case.script(guard["when"], returns=True, once=True)
    elif update and case.choose.percent(50):
        case.script(update, returns=middle, once=True)
    else:
        case.builder.send_clearing_hooks(case.go(machine, middle, context))
        return
    case.advance(machine, context)


def _call_on_another(case: FsmCase, context: str | None = None) -> Command:
    """Empty where there can be no other machine."""
    if len(case.plans) < 2:
        add_machine(case)
    others = [other for other in case.plans if other != case.machine]
    if not others:
        return {}
    other = case.choose.pick(others)
    if other not in case.running():
        return {"op": "start", "machine": other, "context": context or case.context()}
    if case.choose.percent(30):
        set_script(
            case, other, case.state(other, case.current(other)).get("update"), case.target(other), once=True
        )
    calls = [case.go(other, case.target(other), context), case.update(other, context)] * 2
    if case.choose.percent(50):
        calls.append({"op": "release", "handle": case.listen(other)})
    return case.choose.pick(calls)


def drive_another(case: FsmCase) -> None:
    """One hook of a transition uses a second machine, and the rest must not notice."""
    machine, (ours, theirs) = case.machine, case.choose.some(CONTEXTS, 2)
    if not (call := _call_on_another(case, theirs)):
        return
    guards = case.guards_here(machine)
    guard = case.choose.pick(guards) if guards else None
    here, to = case.state(machine, case.current(machine)), guard["to"] if guard else case.target(machine)
    for _ in range(case.choose.pick((0, 1, 2))):
        case.listen(machine)
    listeners = [listener.hook for listener in case.model.machines[machine].listeners[:2]]
    earlier = [each["when"] for each in guards[: guards.index(guard)][:2]] if guard else []
    hooks = [
        here.get("update"),
        here.get("exit"),
        case.state(machine, to).get("enter"),
        *listeners,
        *earlier,
    ]
    for hook in case.choose.some(filter(None, hooks), 1):
        case.script(hook, [call], once=True)
    if guard:
        case.script(guard["when"], returns=True, once=True)
        case.advance(machine, ours)
    else:
        case.builder.send_clearing_hooks(case.go(machine, to, ours))


def go_to_current_state(case: FsmCase) -> None:
    here = case.current(case.machine)
    if "fsm.self-request" in case.situations:
        return_from_update(case, here, once=True)
    case.send(case.go(case.machine, here))


def leave_for_unknown_state(case: FsmCase) -> None:
    if case.choose.percent(50):
        return_from_update(case, case.unknown(case.machine), once=True)
    else:
        case.builder.send_clearing_hooks(case.go(case.machine, case.unknown(case.machine)))


def add_listener(case: FsmCase) -> None:
    """Now and then with a function that another machine has, or that this one had."""
    known = [listener.hook for listener in case.model.handles.values()]
    case.listen(case.machine, case.choose.pick(known) if known and case.choose.percent(20) else None)


def release(case: FsmCase) -> None:
    for handle in case.choose.some(case.live_handles(), case.choose.pick((1, 1, 2))):
        case.send({"op": "release", "handle": handle})


def release_itself(case: FsmCase) -> None:
    for _ in range(case.choose.pick((0, 1, 3))):
        case.listen(case.machine)
    release_from_inside(case, case.choose.some(case.live_handles(case.machine), case.choose.between(1, 2)))


def release_from_inside(case: FsmCase, handles: list[str]) -> None:
    if "fsm.reentrant" in case.capabilities:
        for handle in handles:
            case.script(case.model.handles[handle].hook, [{"op": "release", "handle": handle}], once=True)
    case.builder.send_clearing_hooks(case.go(case.machine, case.target(case.machine)))


def inspect(case: FsmCase) -> None:
    case.take_snapshot(case.choose.pick(list(case.plans)))
    case.ask_is(case.machine)
    for snapshot in case.choose.some(case.model.snapshots, 1):
        case.send({"op": "reread", "snapshot": snapshot})


def add_machine(case: FsmCase) -> None:
    waiting = [machine for machine in case.plans if machine not in case.running()]
    if waiting:
        start(case, waiting[0])
    elif len(case.plans) >= MOST_MACHINES or "fsm.machines-apart" in case.model.allowed.failed:
        return
    elif case.choose.percent(55):
        twin = {"op": "twin", "machine": f"machine {len(case.plans) + 1}", "of": case.machine}
        send_machine(case, twin, case.plans[case.machine])
    else:
        build(case)


def build_wrongly(case: FsmCase) -> None:
    plan, wrong = case.plans[case.machine], case.unknown(case.machine)
    if wrong in case.model.machines[case.machine].definition.states:
        return
    part = case.choose.pick(("initial", "to", "to", "from") if wrong != "*" else ("initial", "to"))
    if part == "initial":
        plan = replace(plan, initial=wrong)
    else:
        source = case.choose.pick(("*", *plan.state_names))
        guard = {
            "from": source,
            "to": case.target(case.machine),
            "when": case.new_hook("guard"),
            part: wrong,
        }
        guards = plan.guards[: case.model.limit("guards") - 1]
        guards.insert(case.choose.pick((len(guards), 0, len(guards) // 2)), guard)
        plan = replace(plan, guards=guards)
    case.send(plan.build(case.new_name("wrong machine")))


ACTIONS: dict[Callable[[FsmCase], None], int] = {
    run_updates: 7,
    leave_by_update: 5,
    leave_by_guard: 7,
    leave_by_go: 6,
    revisit: 2,
    go_on_entering: 3,
    drive_another: 5,
    go_to_current_state: 2,
    leave_for_unknown_state: 2,
    reset_guards: 2,
    add_listener: 3,
    release: 2,
    release_itself: 2,
    inspect: 3,
    add_machine: 2,
    build_wrongly: 1,
}
