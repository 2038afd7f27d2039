"""A gameplay FSM on `transitions`. The library makes every transition; this adds the clock."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from transitions import Machine, State

from tickspec.adapter import Guard, Hooks


class TickedMachine:
    def __init__(self, initial: str, states: Mapping[str, Hooks], guards: Iterable[Guard]) -> None:
        self.hooks = states
        self.running = False
        self.time = 0.0
        self._entries = 0
        self.machine = Machine(
            states=[State(name, on_enter=self._enter, on_exit=self._exit) for name in states],
            initial=initial,
            queued=True,
            send_event=True,
        )
        for guard in guards:
            self.machine.add_transition("tick", guard.source, guard.to, conditions=self._condition(guard))

    @property
    def current(self) -> str:
        return str(self.machine.state)

    def update(self, context: Any, dt: float) -> None:
        self.time += dt
        hook, entries = self.hooks[self.current].update, self._entries
        requested = hook(context, self.time, dt) if hook else None
        if self._entries != entries:  # The hook called `go`, so this tick belongs to a state that is over.
            return
        if requested is not None:
            self.go(context, requested)
        elif "tick" in self.machine.get_triggers(self.current):
            self.machine.trigger("tick", context)

    def go(self, context: Any, to: str) -> None:
        self.machine.trigger(f"to_{to}", context)

    def on_change(self, listener: Callable[[str, str, Any], object]) -> Callable[[], None]:
        def changed(event: Any) -> None:
            listener(event.transition.source, event.transition.dest, *event.args)

        def unsubscribe() -> None:
            others = [other for other in self.machine.after_state_change if other is not changed]
            self.machine.after_state_change = others

        self.machine.after_state_change = [*self.machine.after_state_change, changed]
        return unsubscribe

    def _condition(self, guard: Guard) -> Callable[[Any], bool]:
        return lambda event: guard.when(event.args[0], self.time)

    def _enter(self, event: Any) -> None:
        self.time = 0.0
        self._entries += 1
        if hook := self.hooks[event.transition.dest].enter:
            hook(event.args[0], self.time, event.transition.source)

    def _exit(self, event: Any) -> None:
        if hook := self.hooks[event.transition.source].exit:
            hook(event.args[0], self.time, event.transition.dest)
