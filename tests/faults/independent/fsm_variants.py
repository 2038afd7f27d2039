"""Variants of the FSM, and one of both systems. Each keeps every MUST."""

from tests.faults.baseline.machine import Machine
from tests.faults.baseline.states import States
from tests.faults.registry import Parts, variant


@variant("fsm.run-to-completion", "fsm.hook-throws")
class NestedGoWaitsOnlyInExit(Machine):
    """A `go` from `enter` or a listener runs at once, and stands if that function then throws."""

    leaving = False

    def leave(self, context, to):
        self.leaving = True
        try:
            super().leave(context, to)
        finally:
            self.leaving = False

    def defer(self, context, to):
        if self.leaving:
            super().defer(context, to)
        else:
            self.take(context, to)


@variant("fsm.on-change-order", "fsm.on-change-snapshot", "fsm.hook-throws")
class ListenersAnnounceBeforeExit(Machine):
    """Listeners run before `exit`, newest first and without the released, so their error stops the move."""

    def steps(self, context, source, to):
        self.notify(context, source, to)
        self.leave(context, to)
        self.flip(to)
        self.arrive(context, source)

    def audience(self):
        return (entry for entry in self.listeners[::-1] if entry in self.listeners)


@variant("fsm.time-includes-dt", "fsm.snapshot-detached")
class ClockTicksLastWithOneSnapshot(Machine):
    """An update adds its `dt` at the end if nothing moved, and each snapshot refills one object."""

    def update(self, context, dt):
        moves = self.moves
        self.decide(context, dt)
        if not self.has_moved_since(moves):
            self.advance(dt)

    def snapshot(self):
        self.memo.update(super().snapshot())
        return self.memo


@variant("fsm.self-request", "fsm.self-guard", "fsm.start-quiet")
class OwnNameRestartsAndStartIsHeard(Machine):
    """An `update` or guard that names the current state enters it again, and listeners hear of `start`."""

    def follow(self, context, target):
        self.check(target)
        self.exclusively(lambda: self.transit(context, target))

    def fire(self, context, guard):
        self.follow(context, guard.to)

    def enter_initial(self, context):
        super().enter_initial(context)
        self.notify(context, None, self.current)


@variant("fsm.self-request", "fsm.self-guard", "fsm.go-in-update")
class OwnNameIsNoRequestAndGoAwaitsUpdate(Machine):
    """The current state's name is no request, guards to it are skipped, and `go` waits out `update`."""

    def tick(self, context, dt):
        before, tick, results = self.current, super().tick, []
        self.exclusively(lambda: results.append(tick(context, dt)))
        return None if results[0] == before else results[0]

    def applies(self, guard):
        return guard.to != self.current and super().applies(guard)


@variant("fsm.hook-throws", "fsm.run-to-completion", "fsm.start-enters")
class TransitionsFinishAndLastGoWins(Machine):
    """A transition ends before its error comes out, only the last nested `go` is kept, `start` is silent."""

    def enter_initial(self, context):
        pass

    def defer(self, context, to):
        self.waiting = [(context, to)]

    def steps(self, context, source, to):
        errors = []

        def attempt(action, *arguments):
            try:
                action(*arguments)
            except Exception as error:
                errors.append(error)

        attempt(self.leave, context, to)
        self.flip(to)
        attempt(self.arrive, context, source)
        for entry in self.audience():
            attempt(entry.callback, source, to, context)
        if errors:
            raise errors[0]


def require(condition):
    if not condition:
        raise RuntimeError("the specification leaves this call open")


class RefusingStates(States):
    def check_name(self, name, variants):
        require(name and not any("\0" in each for each in (name, *variants)))
        super().check_name(name, variants)

    def scope(self, world, entity, token, variant, edge):
        require(world.installed and self.alive(world, entity))
        super().scope(world, entity, token, variant, edge)

    def subscribe(self, token, variant, edge, callback):
        require(variant in token.indices)
        return super().subscribe(token, variant, edge, callback)

    def label(self, token, variant, edge):
        require(variant in token.indices)
        return f"{token.number}\n{token.indices[variant]}\n{edge}"

    def pending(self, world, token):
        require(world.installed)
        return super().pending(world, token)

    def system(self, world, name, run, before, after):
        require(name not in world.systems and not self.serving)
        super().system(world, name, run, before, after)

    def frame(self, world):
        require(not self.serving)
        super().frame(world)

    def dispose(self, world):
        require(not self.serving and not any(world.entities.values()))
        super().dispose(world)


class RefusingMachine(Machine):
    asking = updating = False

    def validate(self):
        require(not {"*", "__proto__", ""} & self.states.keys())
        super().validate()

    def start(self, context):
        require(not self.running)
        super().start(context)

    def update(self, context, dt):
        require(self.running and dt >= 0 and not self.busy and not self.updating)
        self.updating = True
        try:
            super().update(context, dt)
        finally:
            self.updating = False

    def ask(self, context, guard):
        self.asking = True
        try:
            return super().ask(context, guard)
        finally:
            self.asking = False

    def go(self, context, to):
        require(self.running and not self.asking)
        super().go(context, to)

    def listen(self, listener):
        require(all(entry.callback is not listener for entry in self.listeners))
        return super().listen(listener)

    def read(self):
        require(self.running)
        return super().read()

    def is_in(self, name):
        require(self.running and self.knows(name))
        return super().is_in(name)

    def snapshot(self):
        if not self.running:
            return {"running": False, "current": None, "timeInState": None}
        return {**super().snapshot(), "moves": self.moves, "states": sorted(self.states)}


@variant()
class OpenCallsThrowInBothSystems(Parts):
    """Most calls that the specification leaves open throw, and snapshots have further keys."""

    states = RefusingStates
    machine = RefusingMachine
