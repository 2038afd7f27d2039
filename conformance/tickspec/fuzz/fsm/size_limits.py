"""Cases that reach the sizes which the rules of the FSM promise."""

from tickspec.fuzz.fsm.actions import leave_by_go, leave_by_guard, release_from_inside, return_from_update
from tickspec.fuzz.fsm.case import FsmCase
from tickspec.fuzz.fsm.edge_cases import take_guard


def many_states(case: FsmCase) -> None:
    case.listen(case.machine)
    ring = case.plans[case.machine]
    for guard in ring.guards:
        take_guard(case, guard)
        if guard["to"] in ring.favourites:
            case.ask_is(case.machine)
            case.take_snapshot(case.machine)
    for state in case.choose.some(ring.states, len(ring.states)):
        if case.special.repetition % 2:
            return_from_update(case, state["name"], once=True)
        else:
            case.builder.send_clearing_hooks(case.go(case.machine, state["name"]))


def many_guards(case: FsmCase) -> None:
    for state in case.plans[case.machine].favourites:
        case.builder.send_clearing_hooks(case.go(case.machine, state))
        case.advance(case.machine)
        leave_by_guard(case)


def many_listeners(case: FsmCase) -> None:
    handles = [
        case.listen(case.machine) for _ in range(case.special.size(case.choose, case.model.left["listeners"]))
    ]
    handles = [handle for handle in handles if handle in case.model.handles]
    leave_by_go(case)
    if handles:
        gone, *leaving = (handles[place] for place in case.choose.places(len(handles), 3))
        case.send({"op": "release", "handle": gone})
        release_from_inside(case, leaving)
        leave_by_go(case)
    # Hundreds of calls in every later transition would only cost time.
    for handle in case.choose.some(handles, len(handles) - 2):
        case.send({"op": "release", "handle": handle})


def many_updates(case: FsmCase) -> None:
    for hook in list(case.model.hooks):
        case.script(hook)
    for _ in range(case.special.size(case.choose, case.model.left["updates"]) - 20):
        if not case.advance(case.machine):
            break
    case.observe()


def many_transitions(case: FsmCase) -> None:
    case.listen(case.machine)
    with_updates = case.special.rotate((True, False))
    for _ in range(case.special.size(case.choose, case.model.left["updates"]) - 20):
        if not case.builder.send_clearing_hooks(case.go(case.machine, case.target(case.machine))):
            break
        if with_updates:
            case.advance(case.machine)
    case.observe()


def many_replacements(case: FsmCase) -> None:
    """Listeners come and go, so counters grow and ids are used again while few are alive."""
    case.listen(case.machine)
    for _ in range(case.special.size(case.choose, case.model.left["listeners"]) - 4):
        case.send({"op": "release", "handle": case.listen(case.machine)})
    case.listen(case.machine)
    leave_by_go(case)
