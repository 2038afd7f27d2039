"""An implementation that throws on everything that the rules leave open."""

import math

from tests.faults.baseline.machine import Machine
from tests.faults.baseline.states import States
from tests.faults.baseline.world import TRANSITIONS
from tests.faults.registry import Parts, variant

MOST_TOKENS, MOST_LISTED, MOST_SCOPED, MOST_FRAMES = 70, 300, 1000, 1000


class LeftOpenError(Exception):
    pass


def refuse(condition, what):
    if condition:
        raise LeftOpenError(f"left open: {what}")


def check_text(*names):
    refuse(
        any(it == "\0" or "\ud800" <= it <= "\udfff" for name in names for it in name), "NUL or a surrogate"
    )


class WaryStates(States):
    in_frame = False

    def define(self, name, variants):
        refuse(not name, "an empty token name")
        check_text(name, *variants)
        refuse(len(set(variants)) > MOST_LISTED, "too many variants")
        return super().define(name, variants)

    def make_token(self, name, variants):
        refuse(len(self.tokens) >= MOST_TOKENS, "too many tokens")
        return super().make_token(name, variants)

    def request(self, world, token, variant, force):
        check_text(variant)
        return super().request(world, token, variant, force)

    def scope(self, world, entity, token, variant, edge):
        refuse(entity not in world.entities, "scoping a dead entity")
        refuse(not world.installed, "scoping without the plugin")
        if not world.entities[entity] and len(world.entities) > MOST_SCOPED:
            refuse(sum(map(bool, world.entities.values())) >= MOST_SCOPED, "too many scoped entities")
        super().scope(world, entity, token, variant, edge)

    def subscribe(self, token, variant, edge, callback):
        refuse(variant not in token.indices, "a callback for an unknown variant")
        refuse(sum(map(len, self.callbacks.values())) >= MOST_LISTED, "too many callbacks")
        return super().subscribe(token, variant, edge, callback)

    def label(self, token, variant, edge):
        refuse(variant not in token.indices, "a label for an unknown variant")
        return super().label(token, variant, edge)

    def install(self, world):
        refuse(self.in_frame, "an install from a hook")
        return super().install(world)

    def dispose(self, world):
        refuse(self.in_frame, "a disposal from a hook")
        refuse(any(world.entities.values()), "a disposal while an entity has a scope")
        super().dispose(world)

    def system(self, world, name, run, before, after):
        refuse(self.in_frame, "a new system from a hook")
        refuse(name in world.systems, "two systems with one name")
        super().system(world, name, run, before, after)
        self.schedule(world)

    def frame(self, world):
        refuse(self.in_frame, "a frame from a hook")
        named = {
            name
            for key, it in world.systems.items()
            if key != TRANSITIONS
            for name in (*it.before, *it.after)
        }
        refuse(not named <= world.systems.keys(), "a constraint on a system that is not there")
        refuse(world.frames >= MOST_FRAMES, "too many frames")
        self.in_frame = True
        try:
            super().frame(world)
        finally:
            self.in_frame = False

    def run_system(self, world, name):
        error = None
        try:
            super().run_system(world, name)
        except Exception as raised:
            if name == TRANSITIONS:
                raise
            error = raised
        refuse(error, "a system's own error")

    def pending(self, world, token):
        refuse(not world.installed, "`pending` without the plugin")
        return super().pending(world, token)

    def marker(self, world, entity, component):
        refuse(entity not in world.entities, "`marker` on a dead entity")
        return super().marker(world, entity, component)


class WaryMachine(Machine):
    updates = 0
    inside = ()
    """The roles of the hooks that are running."""

    def validate(self):
        refuse({"*", "__proto__", ""} & set(self.states), "a reserved state name")
        refuse(max(len(self.states), len(self.guards)) > MOST_LISTED, "too many states or guards")
        check_text(*self.states)
        super().validate()

    def within(self, role, action, *arguments):
        self.inside = (*self.inside, role)
        try:
            return action(*arguments)
        finally:
            self.inside = self.inside[:-1]

    def ask(self, context, guard):
        return self.within("guard", super().ask, context, guard)

    def tick(self, context, dt):
        target = self.within("update", super().tick, context, dt)
        refuse(not isinstance(target, str | None), "`update` returning something other than a name")
        return target

    def start(self, context):
        refuse(self.running, "a second `start`")
        super().start(context)

    def update(self, context, dt):
        refuse(not self.running, "`update` before `start`")
        refuse(self.busy or self.inside, "`update` from the machine's own hooks")
        refuse(dt < 0 or not math.isfinite(dt), "a negative or non-finite `dt`")
        refuse(dt * 64 % 1 or self.time + dt >= 2**18, "a time that 32-bit floats cannot hold")
        refuse(self.updates >= MOST_FRAMES, "too many frames")
        self.updates += 1
        super().update(context, dt)

    def go(self, context, to):
        refuse(not self.running, "`go` before `start`")
        refuse("guard" in self.inside, "`go` from a guard")
        super().go(context, to)

    def read(self):
        refuse(not self.running, "a read before `start`")
        return super().read()

    def is_in(self, name):
        refuse(not self.running or not self.knows(name), "`is` before `start`, or with an undeclared name")
        return super().is_in(name)

    def listen(self, listener):
        refuse(any(entry.callback == listener for entry in self.listeners), "one listener added twice")
        refuse(len(self.listeners) >= MOST_LISTED, "too many listeners")
        return super().listen(listener)


@variant()
class ThrowsOnEverythingLeftOpen(Parts):
    """Whatever the rules leave open throws, sizes beyond the stated ones too."""

    states = WaryStates
    machine = WaryMachine
