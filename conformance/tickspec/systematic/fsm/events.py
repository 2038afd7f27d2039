"""The events of the FSM: each action in each place."""

from collections.abc import Iterator, Sequence
from functools import partial

from tickspec.model import names
from tickspec.model.case_builder import GeneratorConfig
from tickspec.protocol import Command
from tickspec.systematic.case import Event, Script, in_order_of
from tickspec.systematic.fsm.case import CAUSES, Action, FsmCase, Place, guard, hooked_states, ring_of_guards

_RING, _WITHOUT_HOOKS, _FOREIGN = ("idle", "patrol", "chase"), "dead", "attack"


def open_case(config: GeneratorConfig, ring: Sequence[str] = _RING) -> FsmCase:
    """Three states in a ring of guards, and one without hooks that the guards from `*` lead to."""
    case = FsmCase(config)
    guards = [
        guard("*", _WITHOUT_HOOKS, "first wildcard"),
        *ring_of_guards(ring),
        guard(_WITHOUT_HOOKS, ring[0], "guard 4"),
        guard("*", _WITHOUT_HOOKS, "last wildcard"),
    ]
    case.machine = case.build([{"name": _WITHOUT_HOOKS}, *hooked_states(ring)], guards, ring[0])
    case.move(case.start(case.machine), "nothing")
    return case


def _build_other(case: FsmCase) -> str:
    """It shares one state's name with the first machine, and no hook."""
    states = (_FOREIGN, _RING[1])
    return case.build(hooked_states(states, "other "), ring_of_guards(states, "other "))


def _build_twin(case: FsmCase) -> str:
    case.require({"op": "twin", "machine": (twin := case.new_name("machine")), "of": case.machine})
    return twin


def _other(case: FsmCase) -> str:
    if not case.other:
        case.other = case.start(_build_other(case))
        case.send(case.listening(case.other))
    return case.other


def _twin(case: FsmCase) -> str:
    """Two states ahead, so that its next transition uses other hooks."""
    if not case.twin:
        case.twin = case.start(_build_twin(case))
        case.move(case.twin, "guard")
    return case.twin


# On the machine itself


def go(steps: int, case: FsmCase) -> list[Command]:
    """Round the ring, counting from the state in which the outer call begins."""
    to = case.current(case.machine)
    for _ in range(steps):
        to = case.state_after(case.machine, to)
    return [case.go(case.machine, to)]


def go_to(state: str, case: FsmCase) -> list[Command]:
    return [case.go(case.machine, state)]


def go_among_other_calls(case: FsmCase) -> list[Command]:
    """The machine is read before it. After it, one machine is started and another is passed on."""
    return [*case.reads_for_a_script(), *go(2, case), *start_other(case), *pass_another_on(case)]


def go_and_release(case: FsmCase) -> list[Command]:
    return [*go(2, case), *listen_and_release(1, case)]


def go_with_other_context(case: FsmCase) -> list[Command]:
    return [each | {"context": case.context("")} for each in go(2, case)]


def listen(case: FsmCase) -> list[Command]:
    listening = case.listening(case.machine)
    case.handles.append(listening["handle"])
    return [listening]


def release(case: FsmCase) -> list[Command]:
    """The oldest listener that events have added."""
    return [{"op": "release", "handle": case.handles.pop(0) if case.handles else case.listen(case.machine)}]


def release_among_others(at: int, case: FsmCase) -> list[Command]:
    """One of three, and then the one before it."""
    handles = [case.listen(case.machine) for _ in range(3)]
    return [{"op": "release", "handle": handles[index]} for index in (at, at - 1)]


def listen_and_release(times: int, case: FsmCase) -> list[Command]:
    return [*listen(case), *[{"op": "release", "handle": case.handles.pop()}] * times]


def listen_again(case: FsmCase) -> list[Command]:
    """With a function that has been released."""
    listening, releasing = listen_and_release(1, case)
    return [listening, releasing, case.listening(case.machine, listening["hook"])]


def release_in_round(at: int, case: FsmCase) -> list[Command]:
    """The listener before this one, itself, or the one after it."""
    return [{"op": "release", "handle": case.round[at]}]


def release_itself_and_so_does_the_next(case: FsmCase) -> list[Command]:
    case.script(case.model.handles[case.round[2]].hook, release_in_round(2, case), once=True)
    case.listen(case.machine)
    return release_in_round(1, case)


def go_and_throw(case: FsmCase) -> list[Command]:
    """The `go` may still be waiting, and another machine must not take it."""
    _twin(case)
    return [*go(2, case), *throw(case)]


def throw(case: FsmCase) -> list[Command]:
    return [{"op": "throw", "tag": case.new_name("error")}]


# On other machines


def move_other(cause: str, case: FsmCase) -> list[Command]:
    return [case.causing(_other(case), cause)]


def move_twin(cause: str, case: FsmCase) -> list[Command]:
    twin = _twin(case)
    # In the same state it would call the same hooks, and use up their scripts.
    if case.place and case.current(twin) == case.current(case.machine):
        case.move(twin, "go")
    return [case.causing(twin, cause)]


def move_twin_alike(case: FsmCase) -> list[Command]:
    """To the state that the outer call enters, so that one hook may run inside itself."""
    twin, to = _twin(case), case.state_after(case.machine, case.current(case.machine))
    if case.current(twin) == to:
        case.move(twin, "go")
    return [case.go(twin, to)]


def move_other_twice(case: FsmCase) -> list[Command]:
    other = _other(case)
    return [case.causing(other, "go"), case.go(other, case.current(other))]


def fail_other(case: FsmCase) -> list[Command]:
    """Its `update` returns an unknown name."""
    return [case.causing(_other(case), "return", names.UNKNOWN)]


def pass_another_on(case: FsmCase) -> list[Command]:
    """A new machine with hooks of its own, whose `enter` sends it back."""
    states = hooked_states(_RING[:2], "passing ")
    return [case.passing_on(case.start(case.build(states, [])), _RING[0])]


def start_other(case: FsmCase) -> list[Command]:
    case.other = _build_other(case)
    return [case.starting(case.other)]


def start_twin(case: FsmCase) -> list[Command]:
    case.twin = _build_twin(case)
    case.read_everything()
    return [case.starting(case.twin)]


def release_on_other(case: FsmCase) -> list[Command]:
    return [{"op": "release", "handle": case.listen(_other(case))}]


def release_on_twin(case: FsmCase) -> list[Command]:
    """The twin keeps a second listener, and shows it."""
    twin = _twin(case)
    first, _ = case.listen(twin), case.listen(twin)
    return [{"op": "release", "handle": first}, *move_twin("go", case)]


def go_to_foreign_state(case: FsmCase) -> list[Command]:
    """The other machine has just been sent there."""
    case.move(_other(case), "go", _FOREIGN)
    return go_to(_FOREIGN, case)


# Only at top level


def transition(cause: str, case: FsmCase) -> list[Command]:
    if "update" not in case.model.machines[case.machine].definition.states[case.current(case.machine)]:
        case.move(case.machine, "guard")
    return [case.causing(case.machine, cause)]


def transition_in_no_time(cause: str, case: FsmCase) -> list[Command]:
    return [each | {"dt": 0.0} for each in transition(cause, case)]


def update(dt: float, case: FsmCase) -> list[Command]:
    return [case.update(case.machine, dt)]


def return_name(name: str | None, case: FsmCase) -> list[Command]:
    """By default, that of the current state."""
    transition("nothing", case)
    return [case.causing(case.machine, "return", name or case.current(case.machine))]


def pass_guards(hooks: tuple[str, ...], own: bool, case: FsmCase) -> list[Command]:
    if case.current(case.machine) == _WITHOUT_HOOKS:
        case.move(case.machine, "guard")
    for hook in hooks:
        case.script(hook, returns=True, once=True)
    return transition("guard" if own else "nothing", case)


def return_name_while_guard_passes(case: FsmCase) -> list[Command]:
    transition("guard", case)
    return return_name(_WITHOUT_HOOKS, case)


def pass_guard_to_current(case: FsmCase) -> list[Command]:
    case.require(*pass_guards(("first wildcard",), False, case))
    case.script("first wildcard", returns=True, once=True)
    return [case.causing(case.machine, "guard")]


def build_wrongly(part: str, name: str, case: FsmCase) -> list[Command]:
    """With the states of the first machine, and a right guard before the wrong one."""
    building = case.building(hooked_states(_RING), ring_of_guards(_RING))
    if part == "initial":
        return [building | {"initial": name}]
    guards = building.get("transitions", [])
    return [building | {"transitions": [*guards[1:], guard("*", _RING[0], "guard 1") | {part: name}]}]


def start_with_listener(case: FsmCase) -> list[Command]:
    """Later events happen to the new machine."""
    case.listen(new := _build_twin(case))
    case.twin = case.machine
    case.move_to(case.start(new))
    return []


def start_with_script(op: str, case: FsmCase) -> list[Command]:
    """The `enter` that `start` calls makes this command on its own machine."""
    new = _build_twin(case)
    here = case.current(new)
    commands = {
        "go": case.go(new, case.state_after(new, here)),
        "read": {"op": "read", "machine": new},
        "throw": throw(case)[0],
    }
    case.scheduled[case.hook_of(new, here, "enter")] = Script([commands[op]])
    case.run_scripts(case.starting(new))
    case.twin = new
    return []


_ACTIONS: dict[str, Action] = {
    "go to the old state": partial(go, 0),
    "go to the new state": partial(go, 1),
    "go to a third state": partial(go, 2),
    "go to the state without hooks": partial(go_to, _WITHOUT_HOOKS),
    "go with another context": go_with_other_context,
    "go among other calls": go_among_other_calls,
    "go and release": go_and_release,
    "go to unknown": partial(go_to, names.UNKNOWN),
    "go to foreign": go_to_foreign_state,
    "read": FsmCase.reads_for_a_script,
    "listen": listen,
    "release": release,
    "release first of three": partial(release_among_others, 0),
    "release second of three": partial(release_among_others, 1),
    "listen and release": partial(listen_and_release, 1),
    "release twice": partial(listen_and_release, 2),
    "listen again": listen_again,
    **{f"move other by {cause}": partial(move_other, cause) for cause in CAUSES},
    "move other twice": move_other_twice,
    "fail other": fail_other,
    "pass another on": pass_another_on,
    "update other": partial(move_other, "nothing"),
    "move twin by go": partial(move_twin, "go"),
    "move twin alike": move_twin_alike,
    "update twin": partial(move_twin, "nothing"),
    "start other": start_other,
    "start twin": start_twin,
    "release on other": release_on_other,
    "release on twin": release_on_twin,
}
_ONLY_IN_HOOKS: dict[str, Action] = {"throw": throw, "go and throw": go_and_throw}
_ONLY_IN_LISTENERS: dict[str, Action] = {
    "release the one before": partial(release_in_round, 0),
    "release itself": partial(release_in_round, 1),
    "release the next": partial(release_in_round, 2),
    "release itself, and so does the next": release_itself_and_so_does_the_next,
}
_ONLY_AT_TOP_LEVEL: dict[str, Action] = {
    "update": partial(transition, "nothing"),
    **{f"update by {dt:g}": partial(update, dt) for dt in (0.0, 61.0, 4096 + 1 / 64, 70000.0)},
    "return the new state": partial(transition, "return"),
    "return the old state": partial(return_name, None),
    "return the first state": partial(return_name, _RING[0]),
    "return the state without hooks": partial(return_name, _WITHOUT_HOOKS),
    "return unknown": partial(return_name, names.UNKNOWN),
    "return while a guard passes": return_name_while_guard_passes,
    "pass a guard": partial(transition, "guard"),
    "pass a guard by 0": partial(transition_in_no_time, "guard"),
    "return the new state by 0": partial(transition_in_no_time, "return"),
    "pass the last wildcard": partial(pass_guards, ("last wildcard",), False),
    "pass a guard and the first wildcard": partial(pass_guards, ("first wildcard",), True),
    "pass a guard and the last wildcard": partial(pass_guards, ("last wildcard",), True),
    "pass a guard to the current state": pass_guard_to_current,
    **{
        f"build with {name} as {part}": partial(build_wrongly, part, name)
        for part in ("initial", "to", "from")
        for name in (names.UNKNOWN, "*")
    },
    "start with a listener": start_with_listener,
    **{f"start: {op}": partial(start_with_script, op) for op in ("go", "read", "throw")},
}
_PLACES = [
    *(Place(hook, "nothing") for hook in ("update", "guard")),
    *(Place(hook, "guard") for hook in ("update", "guard", "exit", "enter", "listener")),
    *(Place(hook, "go") for hook in ("exit", "enter", "listener")),
    *(Place(hook, "return") for hook in ("update", "exit", "enter", "listener")),
]


def _events() -> Iterator[Event[FsmCase]]:
    for name, action in (_ONLY_AT_TOP_LEVEL | _ACTIONS).items():
        yield Event(name, partial(FsmCase.do, action=action))
    for place in _PLACES:
        where = f"{place.hook} by {place.cause}"
        actions = _ONLY_IN_HOOKS | _ACTIONS | (_ONLY_IN_LISTENERS if place.hook == "listener" else {})
        # A `go` from a guard is left open.
        for name, action in actions.items():
            if place.hook != "guard" or not name.startswith("go "):
                yield Event(f"{where}: {name}", partial(FsmCase.schedule, place=place, action=action))
        # Only `update` and guards have a say. False is left out: it is how some languages fail.
        for value in (True, _WITHOUT_HOOKS) if place.hook not in ("update", "guard") else ():
            returning = partial(FsmCase.schedule, place=place, action=lambda case: [], returns=value)
            yield Event(f"{where}: return {value}", returning)


EVENTS = in_order_of(
    [
        "go to the new state",
        "pass a guard",
        "return the new state",
        "go to unknown",
        "return unknown",
        "go to the old state",
        "enter by guard: go to a third state",
        "listen",
        "update by 0",
        "go to the state without hooks",
        "listen and release",
        "listener by go: release itself",
        "exit by guard: move other by go",
        "update",
        "pass the last wildcard",
        "enter by go: go to the old state",
        "start twin",
        "enter by guard: start other",
        "enter by return: go to a third state",
        "exit by guard: go to a third state",
        "listener by guard: go to a third state",
        "update by guard: go to a third state",
        "exit by guard: throw",
        "enter by guard: throw",
        "update by guard: move other by return",
        "guard by guard: move other by guard",
        "enter by guard: move twin by go",
        "listener by guard: move other by go",
        "enter by guard: read",
        "update by guard: listen",
        "release",
        "build with nowhere as to",
        "move twin by go",
        "return the old state",
        "listener by guard: throw",
        "listener by guard: release the one before",
        "enter by guard: go among other calls",
        "enter by guard: go and throw",
        "enter by guard: go with another context",
        "enter by guard: go and release",
        "exit by guard: read",
    ],
    list(_events()),
)
