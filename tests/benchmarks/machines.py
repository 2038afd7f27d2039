"""One guard's machine, four times over. Each calls the same hooks, and keeps the time in its state."""

import statemachine
import transitions

from tests.benchmarks.timing import Work
from tickstate.fsm import FSM, Definition, State, Transition

DT = 1 / 64


class Guard:
    def __init__(self):
        self.hp, self.sees_player, self.walked, self.entries, self.exits = 10, False, 0.0, 0, 0


def walk(guard, dt, info):
    guard.walked += dt


def enter(guard, info, source):
    guard.entries += 1


def leave(guard, info, to):
    guard.exits += 1


def sees_player(guard, info):
    return guard.sees_player


def is_dead(guard, info):
    return guard.hp <= 0


DEFINITION = Definition(
    "patrol",
    {"patrol": State(enter, walk, leave), "chase": State(enter, walk, leave), "dead": State()},
    [Transition("patrol", "chase", sees_player), Transition("*", "dead", is_dead)],
)


def tickstate_machine(guard):
    machine = FSM.from_definition(DEFINITION)
    machine.start(Guard())  # Not `guard`, since no other contestant enters its initial state.
    return machine


class PlainMachine:
    """What one would write without a library: no checks and no listeners."""

    def __init__(self, guard):
        self.current, self.time = "patrol", 0.0

    def update(self, guard, dt):
        self.time += dt
        if self.current == "patrol":
            if (target := walk(guard, dt, self)) is not None:
                self.go(guard, target)
            elif sees_player(guard, self):
                self.go(guard, "chase")
            elif is_dead(guard, self):
                self.go(guard, "dead")
        elif self.current == "chase":
            if (target := walk(guard, dt, self)) is not None:
                self.go(guard, target)
            elif is_dead(guard, self):
                self.go(guard, "dead")

    def go(self, guard, to):
        source = self.current
        if to == source:
            return
        if source == "patrol" or source == "chase":
            leave(guard, self, to)
        self.current, self.time = to, 0.0
        if to == "patrol" or to == "chase":
            enter(guard, self, source)


class TransitionsMachine:
    """Its callbacks are given as functions, which spares that library a look-up by name."""

    def __init__(self, guard):
        self.time = 0.0
        hooks = {"on_enter": self._enter, "on_exit": lambda guard: leave(guard, self, None)}
        states = [{"name": "patrol", **hooks}, {"name": "chase", **hooks}, "dead"]
        machine = transitions.Machine(self, states, initial="patrol")
        machine.add_transition("tick", "patrol", "chase", conditions=lambda guard: sees_player(guard, self))
        machine.add_transition("tick", "*", "dead", conditions=lambda guard: is_dead(guard, self))
        self._to = {"patrol": self.to_patrol, "chase": self.to_chase}

    def _enter(self, guard):
        self.time = 0.0
        enter(guard, self, None)

    def update(self, guard, dt):
        self.time += dt
        walk(guard, dt, self)
        self.tick(guard)

    def go(self, guard, to):
        self._to[to](guard)


class _Chart(statemachine.StateMachine):
    allow_event_without_transition = True
    patrol = statemachine.State(initial=True, enter="entered", exit="left")
    chase = statemachine.State(enter="entered", exit="left")
    dead = statemachine.State(final=True)
    tick = patrol.to(chase, cond="sees") | patrol.to(dead, cond="dies") | chase.to(dead, cond="dies")
    to_chase = patrol.to(chase)
    to_patrol = chase.to(patrol)
    time = 0.0

    def entered(self, guard=None):
        self.time = 0.0
        if guard:
            enter(guard, self, None)

    def left(self, guard):
        leave(guard, self, None)

    def sees(self, guard):
        return sees_player(guard, self)

    def dies(self, guard):
        return is_dead(guard, self)


class StatemachineMachine:
    def __init__(self, guard):
        self._chart = chart = _Chart()
        self._tick, self._to = chart.tick, {"patrol": chart.to_patrol, "chase": chart.to_chase}

    def update(self, guard, dt):
        self._chart.time += dt
        walk(guard, dt, self._chart)
        self._tick(guard=guard)

    def go(self, guard, to):
        self._to[to](guard=guard)


BUILDERS = {
    "tickstate": tickstate_machine,
    "plain": PlainMachine,
    "transitions": TransitionsMachine,
    "statemachine": StatemachineMachine,
}


def ticking(build, guard, times):
    machine = build(guard)

    def run():
        for _ in range(times):
            machine.update(guard, DT)

    return Work(run, times)


def switching(build, guard, times):
    machine = build(guard)

    def run():
        for _ in range(times // 2):
            machine.go(guard, "chase")
            machine.go(guard, "patrol")

    return Work(run, times)
