"""The invariants of the FSM: a machine's answers agree with each other, and with the calls that it makes."""

from typing import Any

from tickspec.invariants import fsm_calls
from tickspec.invariants.calls import Call, CannotJudgeError, Performed
from tickspec.invariants.fsm_calls import InnerGo, ObservedMachine, OuterCall
from tickspec.invariants.violation import BrokenInvariantError, quoted
from tickspec.judge import matches

_MOST_INNER_GOS = 8


class FsmInvariants:
    def __init__(self) -> None:
        self._machines: dict[str, ObservedMachine] = {}
        self._handles: dict[str, tuple[ObservedMachine, str, int]] = {}
        self._released: set[int] = set()
        self._listens = 0
        self._innermost: ObservedMachine | None = None

    def observe(self, performed: Performed) -> None:
        command, op = performed.command, performed.command["op"]
        if op in ("machine", "twin"):
            self._build(performed)
        elif op == "release" and command["handle"] in self._handles:
            self._release(performed)
        elif "machine" in command:
            if (machine := self._machines.get(command["machine"])) is None:
                raise CannotJudgeError
            if op in ("start", "update", "go"):
                self._run(machine, performed)
            elif op == "listen":
                self._listen(machine, performed)
            elif machine.running and not performed.failed:
                _check_answer(machine, performed)

    def _build(self, performed: Performed) -> None:
        command = performed.command
        if not performed.failed:
            original = self._machines.get(command.get("of", ""))
            if original is None and command["op"] == "twin":
                raise CannotJudgeError
            self._machines[command["machine"]] = ObservedMachine(original.built_by if original else command)

    def _listen(self, machine: ObservedMachine, performed: Performed) -> None:
        hook = performed.command["hook"]
        if performed.failed or hook in machine.listeners:
            raise CannotJudgeError
        self._listens += 1
        machine.listeners[hook] = self._listens
        self._handles[performed.command["handle"]] = machine, hook, self._listens
        if machine.outer:
            machine.outer.changed_listeners.add(hook)
            machine.outer.released_at.pop(hook, None)

    def _release(self, performed: Performed) -> None:
        machine, hook, number = self._handles[performed.command["handle"]]
        if number in self._released:
            machine.released_twice = True
            return
        if performed.failed:
            raise CannotJudgeError
        self._released.add(number)
        del machine.listeners[hook]
        if machine.outer:
            machine.outer.changed_listeners.add(hook)
            machine.outer.released_at[hook] = performed.place or 0

    def _run(self, machine: ObservedMachine, performed: Performed) -> None:
        op = performed.command["op"]
        if machine.running == (op == "start") or (machine.outer and op != "go"):
            raise CannotJudgeError
        if outer := machine.outer:
            role, call = machine.running_hooks[-1]
            if role == "guard" or len(outer.inner_gos) == _MOST_INNER_GOS:
                raise CannotJudgeError
            outer.inner_gos.append(InnerGo(performed.command, role, call, self._innermost is machine))
            machine.inner_contexts.add(performed.command["context"])
            self._follow(machine, outer, performed.calls)
            return
        machine.running = True
        machine.outer = outer = OuterCall(performed, machine.known.get("current", (None,))[0])
        self._follow(machine, outer, performed.calls)
        machine.outer = None
        if op == "start" and performed.failed:
            raise CannotJudgeError
        fsm_calls.check(machine, outer)

    def _follow(self, machine: ObservedMachine, outer: OuterCall, calls: list[Call]) -> None:
        around = self._innermost
        for call in calls:
            role = machine.role_of(call)
            outer.calls[role].append(call)
            machine.known.clear()
            machine.running_hooks.append((role, call))
            self._innermost = machine
            for action in call.actions:
                self.observe(action)
            machine.running_hooks.pop()
            machine.has_thrown |= call.error is not None
        machine.known.clear()
        self._innermost = around


def _check_answer(machine: ObservedMachine, performed: Performed) -> None:
    """fsm.snapshot, fsm.is: until a machine next runs, every way to ask it gives the same answer."""
    op, value = performed.command["op"], performed.outcome.get("value")
    if op == "is":
        _check_is(machine, performed)
    elif op in ("read", "snapshot") and isinstance(value, dict):
        for fact, key in (("current", "current"), ("time", "time" if op == "read" else "timeInState")):
            known, source = machine.known.get(fact, (None, ""))
            if known is None:
                if isinstance(value.get(key), str if fact == "current" else int | float):
                    machine.known[fact] = value[key], op
            elif not matches({"value": known}, {"value": value.get(key)}):
                rule = source if "." in source else _rule_between(source, op)
                raise BrokenInvariantError(
                    rule,
                    f"`{op}` gives {quoted(value.get(key))} where {_SOURCES[source]} {quoted(known)}",
                    place=performed.place,
                    right={"value": _answer(machine, op)},
                )


_SOURCES = {
    "read": "`read` has just given",
    "snapshot": "a snapshot has just shown",
    "fsm.go": "`go` has sent the machine to",
    "fsm.go-in-enter": "a single `go` from `enter` has sent the machine to",
    "fsm.on-change": "the listeners have last heard of entering",
    "fsm.start": "the machine has started in",
}


def _rule_between(earlier: str, later: str) -> str:
    """Where two plain reads differ, only another machine has run between them."""
    return "fsm.snapshot" if "snapshot" in (earlier, later) else "fsm.machines-apart"


def _answer(machine: ObservedMachine, op: str) -> dict[str, Any]:
    keys = {"current": "current", "time": "time" if op == "read" else "timeInState"}
    facts = {keys[fact]: value for fact, (value, _) in machine.known.items()}
    return facts if op == "read" else {"running": True, **facts}


def _check_is(machine: ObservedMachine, performed: Performed) -> None:
    state, (current, source) = performed.command["state"], machine.known.get("current", (None, ""))
    # After an error a machine may be in no state at all, and say so in two ways.
    are_declared = current in machine.states and state in machine.states
    if are_declared and performed.outcome.get("value") is not (state == current):
        raise BrokenInvariantError(
            source if "." in source else "fsm.is",
            f"`is` is wrong about {quoted(state)} where {_SOURCES[source]} {quoted(current)}",
            place=performed.place,
            right={"value": state == current},
        )
