"""Implementations that take the furthest reading that the MUST rules allow."""

from contextlib import suppress

from tests.faults.baseline.machine import Machine
from tests.faults.baseline.states import States
from tests.faults.baseline.world import TRANSITIONS
from tests.faults.registry import variant


@variant()
class LabelsDifferOnlyInBlanks(States):
    """A label is white space alone: its parts in binary, written with spaces and tabs."""

    def label(self, token, variant, edge):
        bits = "".join(f"{byte:08b}" for byte in super().label(token, variant, edge).encode())
        return bits.replace("0", " ").replace("1", "\t")


@variant()
class FootprintBreathes(States):
    """While it is installed, the plugin's footprint follows its pending requests and the frames."""

    def footprint(self, world):
        systems, components, resources = super().footprint(world)
        pending = sum(slot.request is not None for slot in world.slots.values())
        return systems + 2 * world.installed, components, resources * (2 + world.frames % 2) + pending


@variant()
class IndependentSystemsOutliveError(States):
    """Free systems run after the transitions, and an error skips only those that are ordered after them."""

    def pick(self, ready):
        return max(ready, key=lambda name: name == TRANSITIONS)

    def frame(self, world):
        world.frames += 1
        errors, skipped = [], []
        for name in self.schedule(world):
            if any(self.precedes(world, each, name) for each in skipped):
                skipped.append(name)
                continue
            try:
                self.run_system(world, name)
            except Exception as error:
                errors.append(error)
                skipped.append(name)
        if errors:
            raise errors[0]


@variant("callback.handles", "callback.order")
class CountedCallbacksUnwind(States):
    """A function added twice runs once until both handles are released, and exit callbacks run backwards."""

    def call(self, slot, variant, edge):
        entries = {entry.callback: entry for entry in self.registered(slot.token, variant, edge)}
        for entry in list(entries.values())[:: -1 if edge == "exit" else 1]:
            self.invoke(slot, entry)


@variant("callback.handles")
class ReleaseRemovesFunctionEverywhere(States):
    """A handle removes its function from every token, variant and edge. Other functions stay."""

    def delist(self, entries, entry):
        for listed in self.callbacks.values() if entry in entries else ():
            listed[:] = [each for each in listed if each.callback != entry.callback]


@variant("pipeline.chained-same")
class EqualChainedRequestIgnored(States):
    """A callback's request that equals the one served is ignored, so an earlier one outlives an error too."""

    def transit(self, slot, request):
        slot.memo["served"] = request
        super().transit(slot, request)

    def store(self, slot, request):
        if self.serving is not slot or request != slot.memo["served"]:
            super().store(slot, request)


@variant("pipeline.chained-same")
class EqualChainedRequestWithdrawn(States):
    """Where the callbacks' last request equals the one served, their last different one is kept, if any."""

    def flip(self, slot, new):
        slot.memo["made"] = []
        super().flip(slot, new)

    def store(self, slot, request):
        if self.serving is slot:
            slot.memo["made"].append(request)
        super().store(slot, request)

    def clear(self, slot, served):
        slot.request = next((each for each in reversed(slot.memo["made"]) if each != served), None)


@variant("plugin.install-twice", "plugin.reinstall")
class InstallsAreCounted(States):
    """The plugin goes with the last of its disposers, and an install after that forgets the callbacks."""

    def install(self, world):
        if not world.installed and "count" in world.memo:
            self.callbacks = {}
        world.memo["count"] = world.memo.get("count", 0) + 1
        return super().install(world)

    def install_again(self, world):
        return self.disposer(world)

    def dispose(self, world):
        world.memo["count"] -= 1
        if not world.memo["count"]:
            super().dispose(world)


@variant("plugin.token-in-callback")
class TokenFromCallbackGoesFirst(States):
    """A token defined while a callback runs is served before all the others, from the next frame on."""

    def announce(self, token):
        self.memo[token] = self.serving is not None
        super().announce(token)

    def in_order(self, world):
        return sorted(world.slots.values(), key=lambda slot: not self.memo[slot.token])


class KnowsRunningDt(Machine):
    lagging = ()
    """The roles that see the time without the running update's `dt`."""
    running_dt = 0

    def update(self, context, dt):
        self.running_dt = dt
        try:
            super().update(context, dt)
        finally:
            self.running_dt = 0

    def restart_clock(self):
        self.time, self.running_dt = 0.0, 0

    def time_for(self, role):
        return self.time - self.running_dt * (role in self.lagging)


@variant("fsm.time-includes-dt")
class OnlyGuardsLag(KnowsRunningDt):
    """`update` and `exit` see the time with the running `dt`, and the guards between them without."""

    lagging = ("guard",)


@variant("fsm.time-includes-dt")
class InfoLagsBehindMachine(KnowsRunningDt):
    """The machine's own time has the running `dt`, and `info.time` never does."""

    lagging = ("update", "guard", "exit")


@variant("fsm.run-to-completion")
class ListenersHearWhenChainEnds(Machine):
    """Waiting targets are taken first, and the listeners then hear of each transition in turn."""

    def notify(self, context, source, to):
        self.memo.setdefault("news", []).append((context, source, to))

    def drain(self):
        super().drain()
        while self.memo.get("news"):
            super().notify(*self.memo["news"].pop(0))
            super().drain()

    def settle(self):
        self.memo.clear()
        super().settle()


@variant("fsm.on-change-order", "fsm.hook-throws")
class ListenersBetweenExitAndFlip(Machine):
    """Listeners run after `exit`, while the old state is still current and has its time."""

    def steps(self, context, source, to):
        self.leave(context, to)
        self.notify(context, source, to)
        self.flip(to)
        self.arrive(context, source)


@variant("fsm.hook-throws")
class TransitionFinishesDespiteError(Machine):
    """An error in `exit`, `enter` or a listener comes out only when the rest of the transition has run."""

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
            raise errors[-1]


@variant("fsm.start-enters")
class FirstUpdateEntersInitial(Machine):
    """The initial state's `enter` waits for the first update, if the machine is still there by then."""

    entered = False

    def enter_initial(self, context):
        pass

    def update(self, context, dt):
        if not (self.entered or self.moves):
            self.entered = True
            self.exclusively(lambda: self.hook("enter", context, None))
        super().update(context, dt)


@variant("fsm.run-to-completion")
class GoFromExitRedirects(Machine):
    """A `go` from `exit` changes the running transition's target, and one from a listener is dropped."""

    role = None

    def steps(self, context, source, to):
        self.role, self.target = "exit", to
        try:
            self.leave(context, to)
            self.role = "enter"
            self.flip(self.target)
            self.arrive(context, source)
            self.role = "listener"
            self.notify(context, source, self.target)
        finally:
            self.role = None

    def defer(self, context, to):
        if self.role == "exit":
            self.target = to
        elif self.role != "listener":
            super().defer(context, to)


@variant("fsm.go-in-update", "fsm.self-request", "fsm.self-guard")
class RequestsSettledAfterUpdate(Machine):
    """A `go` from `update` stands in for a missing return value, and a target that is current rewinds."""

    ticking = False

    def tick(self, context, dt):
        self.ticking, self.wanted = True, None
        try:
            target = super().tick(context, dt)
        finally:
            self.ticking = False
        return self.wanted if target is None else target

    def go(self, context, to):
        if self.ticking:
            self.check(to)
            self.wanted = to
        else:
            super().go(context, to)

    def follow(self, context, target):
        if self.is_current(target):
            self.restart_clock()
        super().follow(context, target)

    def fire(self, context, guard):
        self.follow(context, guard.to)


@variant("fsm.hook-throws")
class ThrowingGuardFails(Machine):
    """A guard that throws has not passed, and the next is asked."""

    def ask(self, context, guard):
        with suppress(Exception):
            return super().ask(context, guard)
        return False


@variant()
class FalseFromCallbackEndsStep(States):
    """As in an event emitter, a callback that returns false keeps the rest of its step from running."""

    def call(self, slot, variant, edge):
        for entry in self.due(self.registered(slot.token, variant, edge)):
            if entry.callback(slot.world) is False:
                return


@variant()
class FalseFromExitVetoes(Machine):
    """An `exit` that returns false cancels the transition."""

    def steps(self, context, source, to):
        if self.hook("exit", context, to) is not False:
            self.flip(to)
            self.arrive(context, source)
            self.notify(context, source, to)


@variant("fsm.hook-throws")
class ErrorsAreSwallowedAndStopTheMachine(Machine):
    """An error in `update` is swallowed, and that machine's hooks and guards are never asked again."""

    is_broken = False

    def decide(self, context, dt):
        if not self.is_broken:
            super().decide(context, dt)

    def tick(self, context, dt):
        try:
            return super().tick(context, dt)
        except Exception:
            self.is_broken = True
            return self.current
