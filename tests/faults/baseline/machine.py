"""The baseline FSM."""

from dataclasses import dataclass, field

from tests.faults.baseline.world import Registration
from tickspec.adapter import FsmCalls

FUEL = 10_000
"""Transitions in one machine's life. A fault can turn a finite chain of `go`s into an endless one."""


@dataclass
class Definition:
    initial: str
    states: dict
    guards: list
    memo: dict = field(default_factory=dict)


class Machine:
    running = False
    busy = False
    time = 0.0
    moves = 0
    fuel = FUEL

    def __init__(self, definition, module):
        """`module` stands for global variables: all machines share it."""
        self.definition, self.module, self.memo = definition, module, {}
        self.states, self.guards = definition.states, definition.guards
        self.current = definition.initial
        self.listeners, self.waiting = [], []
        self.validate()

    def validate(self):
        self.check_initial()
        for guard in self.guards:
            self.check_guard(guard)

    def check_initial(self):
        self.check(self.current)

    def check_guard(self, guard):
        self.check(guard.to)
        if guard.source != "*":
            self.check(guard.source)

    def check(self, name):
        if not self.knows(name):
            raise ValueError(f"there is no state {name!r}")

    def knows(self, name):
        return name in self.states

    def hook(self, role, context, argument):
        hooks = self.states.get(self.current)
        function = hooks and getattr(hooks, role)
        return function(context, self.time_for(role), argument) if function else None

    def time_for(self, role):
        return self.time

    def start(self, context):
        self.running = True
        self.exclusively(lambda: self.enter_initial(context))

    def enter_initial(self, context):
        self.hook("enter", context, None)

    # Updates

    def update(self, context, dt):
        self.advance(dt)
        self.decide(context, dt)

    def advance(self, dt):
        self.time += dt

    def decide(self, context, dt):
        moves = self.moves
        target = self.tick(context, dt)
        if self.has_moved_since(moves):
            return
        if target is None:
            self.poll(context)
        else:
            self.follow(context, target)

    def tick(self, context, dt):
        return self.hook("update", context, dt)

    def has_moved_since(self, moves):
        return self.moves != moves

    def follow(self, context, target):
        self.move(context, target)

    def poll(self, context):
        if guard := self.winner(context):
            self.fire(context, guard)

    def winner(self, context):
        return next((guard for guard in self.candidates() if self.ask(context, guard)), None)

    def candidates(self):
        return [guard for guard in self.guards if self.applies(guard)]

    def applies(self, guard):
        return guard.source in (self.current, "*")

    def ask(self, context, guard):
        return guard.when(context, self.time_for("guard"))

    def fire(self, context, guard):
        self.move(context, guard.to)

    # Transitions

    def go(self, context, to):
        self.move(context, to)

    def move(self, context, to):
        self.check(to)
        if self.busy:
            self.defer(context, to)
        else:
            self.exclusively(lambda: self.take(context, to))

    def defer(self, context, to):
        self.waiting.append((context, to))

    def exclusively(self, action):
        self.busy = True
        try:
            action()
            self.drain()
        finally:
            self.settle()

    def drain(self):
        while self.waiting:
            self.take(*self.waiting.pop(0))

    def settle(self):
        self.busy, self.waiting = False, []

    def take(self, context, to):
        if not self.is_current(to):
            self.transit(context, to)

    def is_current(self, name):
        return name == self.current

    def transit(self, context, to):
        self.fuel -= 1
        if self.fuel < 0:
            raise RuntimeError("an endless chain of transitions")
        self.steps(context, self.current, to)

    def steps(self, context, source, to):
        self.leave(context, to)
        self.flip(to)
        self.arrive(context, source)
        self.notify(context, source, to)

    def leave(self, context, to):
        self.hook("exit", context, to)

    def flip(self, to):
        self.current = to
        self.moves += 1
        self.restart_clock()

    def restart_clock(self):
        self.time = 0.0

    def arrive(self, context, source):
        self.hook("enter", context, source)

    # Listeners and reads

    def listen(self, listener):
        entry = Registration(listener)
        self.listeners.append(entry)
        return lambda: self.unlisten(entry)

    def unlisten(self, entry):
        if entry in self.listeners:
            self.listeners.remove(entry)

    def notify(self, context, source, to):
        for entry in self.audience():
            entry.callback(source, to, context)

    def audience(self):
        return list(self.listeners)

    def read(self):
        return self.current, self.time

    def is_in(self, name):
        return name == self.current

    def snapshot(self):
        return {"running": self.running, "current": self.current, "timeInState": self.time}


class MachineCalls(FsmCalls):
    declares = ("fsm.reentrant",)

    def __init__(self, kind):
        self._kind = kind
        self.reset()

    def reset(self):
        self._module = {}

    def define(self, definition):
        return Definition(definition.initial, dict(definition.states), list(definition.guards))

    def build(self, definition):
        return self._kind(definition, self._module)

    def start(self, machine, context):
        machine.start(context)

    def update(self, machine, context, dt):
        machine.update(context, dt)

    def go(self, machine, context, to):
        machine.go(context, to)

    def read(self, machine):
        return machine.read()

    def is_in(self, machine, state):
        return machine.is_in(state)

    def listen(self, machine, listener):
        return machine.listen(listener)

    def snapshot(self, machine):
        return machine.snapshot()
