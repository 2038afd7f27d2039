"""The invariants of one outer `start`, `update` or `go`: what its hooks and listeners must agree on."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from math import inf
from typing import Any, Literal, NamedTuple

from tickspec.invariants.calls import Call, Performed
from tickspec.invariants.violation import BrokenInvariantError, quoted
from tickspec.protocol import Command

Role = Literal["update", "guard", "exit", "enter", "first enter", "listener"]
Ends = tuple[str | None, str | None]
"""The `from` and `to` of a transition."""


class InnerGo(NamedTuple):
    command: Command
    role: Role
    """Of the machine's hook that was running."""
    during: Call
    is_direct: bool
    """Whether that hook made it itself, and not through another machine."""


@dataclass(slots=True)
class OuterCall:
    performed: Performed
    state_before: str | None
    calls: defaultdict[Role, list[Call]] = field(default_factory=lambda: defaultdict(list))
    """Of this machine's functions, those inside its inner `go`s included."""
    inner_gos: list[InnerGo] = field(default_factory=list)
    changed_listeners: set[str] = field(default_factory=set)
    released_at: dict[str, int] = field(default_factory=dict)
    """For a listener that is released during the call, and not added again: where in the trace."""


class ObservedMachine:
    def __init__(self, built_by: Command) -> None:
        self.built_by = built_by
        self.states: dict[str | None, dict[str, Any]] = {
            state["name"]: state for state in built_by.get("states", ())
        }
        self._guards = {guard["when"] for guard in built_by.get("transitions", ())}
        self.running = False
        self.known: dict[str, tuple[Any, str]] = {}
        """`current` and `time` where they are known, each with the command or the rule that says so."""
        self.listeners: dict[str, int] = {}
        self.outer: OuterCall | None = None
        self.running_hooks: list[tuple[Role, Call]] = []
        self.inner_contexts: set[str | None] = set()
        # After each of these, some reading of a SHOULD leaves less that can be relied on.
        self.has_thrown = self.may_have_waiting_go = self.released_twice = False

    def role_of(self, call: Call) -> Role:
        entry = call.entry
        if entry.get("time") is None:
            return "listener"
        if entry.get("dt") is not None:
            return "update"
        if entry.get("to") is not None:
            return "exit"
        if entry.get("from") is not None:
            return "enter"
        return "guard" if call.hook in self._guards else "first enter"

    def hook_of(self, state: str | None, role: str) -> str | None:
        return self.states.get(state, {}).get(role)

    def changes_state(self, call: Call, role: str) -> bool:
        """Whether this `enter` or `exit` is surely not part of entering the current state again."""
        return self.hook_of(call.text("from" if role == "enter" else "to"), role) != call.hook


def check(machine: ObservedMachine, outer: OuterCall) -> None:
    command = outer.performed.command
    _check_update_runs_once(outer)
    _check_released_listeners_are_silent(machine, outer)
    machine.has_thrown |= outer.performed.failed and bool(outer.inner_gos)
    if machine.has_thrown or outer.performed.failed:
        return
    single = _single_go_from_enter(machine, outer)
    machine.may_have_waiting_go |= bool(outer.inner_gos) and not single
    if single and not machine.released_twice:
        _check_release_holds_for_the_second_transition(machine, outer, single)
    _check_contexts(machine, outer, single)
    _check_time_on_entering(machine, outer)
    heard = _check_listeners_agree(machine, outer)
    if not machine.may_have_waiting_go:
        if single:
            machine.known["current"] = single.command["to"], "fsm.go-in-enter"
        elif command["op"] == "go" and command["to"] in machine.states:
            machine.known["current"] = command["to"], "fsm.go"
        elif command["op"] == "start":
            machine.known["current"] = machine.built_by["initial"], "fsm.start"
    # A `go` that runs at once from `exit`, or from an early listener, lands in the middle of a transition.
    if command["op"] != "start" and all(go.role in ("enter", "update") for go in outer.inner_gos):
        _check_exits_and_enters_pair_up(machine, outer)
        if heard:
            _check_each_transition_is_heard(machine, outer, *heard)
            _check_heard_transitions_join_up(machine, outer, *heard)


def _single_go_from_enter(machine: ObservedMachine, outer: OuterCall) -> InnerGo | None:
    if len(outer.inner_gos) != 1 or outer.performed.command["op"] == "start":
        return None
    [go] = outer.inner_gos
    from_enter = go.role == "enter" and go.is_direct and machine.changes_state(go.during, "enter")
    return go if from_enter and go.command["to"] in machine.states else None


def _check_update_runs_once(outer: OuterCall) -> None:
    """fsm.update-once, fsm.go, fsm.start: only an update calls `update` or a guard, and `update` once."""
    op, updates = outer.performed.command["op"], outer.calls["update"]
    for call in updates[1:] if op == "update" else (*updates, *outer.calls["guard"]):
        rule = {"update": "fsm.update-once", "go": "fsm.go", "start": "fsm.start"}[op]
        how = "is a second `update` in one update" if op == "update" else f"is called by `{op}`"
        raise BrokenInvariantError(rule, f"{quoted(call.hook)} {how}", place=call.place)


def _check_released_listeners_are_silent(machine: ObservedMachine, outer: OuterCall) -> None:
    """fsm.on-change-unsubscribe"""
    for call in () if machine.has_thrown else outer.calls["listener"]:
        if call.hook not in machine.listeners and call.hook not in outer.changed_listeners:
            explanation = f"{quoted(call.hook)} is called, and is no listener of this machine now"
            raise BrokenInvariantError("fsm.on-change-unsubscribe", explanation, place=call.place)


def _check_release_holds_for_the_second_transition(
    machine: ObservedMachine, outer: OuterCall, go: InnerGo
) -> None:
    """fsm.on-change-unsubscribe: for a listener that is released before the `exit` of the second."""
    exits = [call for call in outer.calls["exit"] if call.place > go.during.place]
    for call in outer.calls["listener"] if exits else ():
        is_second = call.text("from") != go.during.text("from") and call.place > exits[0].place
        if is_second and outer.released_at.get(call.hook, inf) < exits[0].place:
            explanation = f"{quoted(call.hook)} hears of a transition that began after its release"
            raise BrokenInvariantError("fsm.on-change-unsubscribe", explanation, place=call.place)


def _check_contexts(machine: ObservedMachine, outer: OuterCall, single: InnerGo | None) -> None:
    """fsm.context: a `go` that waits may get the outer context, but what the outer call causes keeps it."""
    own = outer.performed.command["context"]
    first_from = single.during.text("from") if single and not machine.may_have_waiting_go else None
    for role in ("update", "guard", "exit", "enter", "listener"):
        for call in outer.calls[role]:
            is_outer = role in ("update", "guard") or (first_from and call.text("from") == first_from)
            if call.text("context") not in ({own} if is_outer else {own, *machine.inner_contexts}):
                raise BrokenInvariantError(
                    "fsm.context",
                    f"{quoted(call.hook)} gets {quoted(call.entry.get('context'))}, not {quoted(own)}",
                    place=call.place,
                    right={"hook": call.hook, "context": own},
                )


def _check_time_on_entering(machine: ObservedMachine, outer: OuterCall) -> None:
    """fsm.time-resets"""
    for call in outer.calls["enter"]:
        if call.entry["time"] != 0 and machine.changes_state(call, "enter"):
            raise BrokenInvariantError(
                "fsm.time-resets",
                f"{quoted(call.hook)} sees the time {quoted(call.entry['time'])} on entering",
                place=call.place,
                right={"hook": call.hook, "time": 0},
            )


def _check_listeners_agree(machine: ObservedMachine, outer: OuterCall) -> tuple[str, Counter[Ends]] | None:
    """fsm.on-change: the listeners that are there throughout hear the same. Gives one, and what it heard."""
    steady = [hook for hook in machine.listeners if hook not in outer.changed_listeners]
    if not steady or machine.released_twice:
        return None
    heard: dict[str, Counter[Ends]] = {hook: Counter() for hook in steady}
    for call in outer.calls["listener"]:
        ends = call.text("from"), call.text("to")
        if call.hook in heard and ends[0] not in (None, ends[1]):
            heard[call.hook][ends] += 1
    first = steady[0]
    for other in steady[1:]:
        for hearing, missing in ((first, other), (other, first)):
            for ends in heard[hearing] - heard[missing]:
                raise _unheard(missing, ends, f"as {quoted(hearing)} does")
    return first, heard[first]


def _unheard(listener: str, ends: Ends, though: str) -> BrokenInvariantError:
    return BrokenInvariantError(
        "fsm.on-change",
        f"{quoted(listener)} does not hear of {quoted(ends[0])} to {quoted(ends[1])}, {though}",
        right={"hook": listener, "from": ends[0], "to": ends[1]},
        missing=True,
    )


def _check_exits_and_enters_pair_up(machine: ObservedMachine, outer: OuterCall) -> None:
    """fsm.hook-order: an `enter` from a state follows that state's `exit`, and the other way round."""
    pairs: tuple[tuple[Role, str, Role], ...] = (("enter", "from", "exit"), ("exit", "to", "enter"))
    for role, end, partner in pairs:
        calls = [call for call in outer.calls[role] if machine.changes_state(call, role)]
        due = Counter(machine.hook_of(call.text(end), partner) for call in calls)
        for hook in filter(None, due - Counter(call.hook for call in outer.calls[partner])):
            explanation = f"a transition calls an `{role}`, and not the `{partner}` {quoted(hook)}"
            raise BrokenInvariantError("fsm.hook-order", explanation, right={"hook": hook}, missing=True)


def _check_each_transition_is_heard(
    machine: ObservedMachine, outer: OuterCall, listener: str, heard: Counter[Ends]
) -> None:
    """fsm.on-change: each transition that an `enter` shows is heard once, with its own ends."""
    left = Counter((source, machine.hook_of(to, "enter")) for source, to in heard.elements())
    for call in outer.calls["enter"]:
        source = call.text("from")
        left[source, call.hook] -= 1
        if left[source, call.hook] < 0 and machine.changes_state(call, "enter"):
            for to in (name for name, state in machine.states.items() if state.get("enter") == call.hook):
                raise _unheard(listener, (source, to), f"though {quoted(call.hook)} is called for it")
    for call in outer.calls["listener"]:
        ends = source, to = call.text("from"), call.text("to")
        enter = machine.hook_of(to, "enter")
        is_surplus = enter and left[source, enter] > 0 and machine.hook_of(source, "enter") != enter
        if call.hook == listener and ends in heard and is_surplus:
            explanation = f"{quoted(listener)} hears of {quoted(source)} to {quoted(to)} once too often"
            raise BrokenInvariantError("fsm.on-change", explanation, place=call.place)


def _check_heard_transitions_join_up(
    machine: ObservedMachine, outer: OuterCall, listener: str, heard: Counter[Ends]
) -> None:
    """fsm.on-change: what is heard leads from the state before the call to the state after it."""
    if outer.state_before is None:
        return
    entered = Counter([outer.state_before, *(to for _, to in heard.elements())])
    left = Counter(source for source, _ in heard.elements())
    if "current" in machine.known:
        left[machine.known["current"][0]] += 1
    dead_ends = list(entered - left)
    for unreached in left - entered:
        raise _unheard(listener, (dead_ends[0], unreached), "so the transitions that it hears do not join up")
    if dead_ends:
        machine.known["current"] = dead_ends[0], "fsm.on-change"
