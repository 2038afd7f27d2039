"""tickspec check adapter:backend --expect expected-failures.txt"""

from collections.abc import Callable
from importlib.metadata import version
from typing import Any

from ticked import TickedMachine

from tickspec.adapter import Adapter, FsmCalls, FsmDefinition


class TransitionsCalls(FsmCalls):
    declares = ("fsm.reentrant",)

    def define(self, definition: FsmDefinition) -> FsmDefinition:
        return definition

    def build(self, definition: FsmDefinition) -> TickedMachine:
        return TickedMachine(definition.initial, definition.states, definition.guards)

    def start(self, ticked: TickedMachine, context: Any) -> None:
        ticked.running = True  # The library has no start: a machine is in its initial state once built.

    def update(self, ticked: TickedMachine, context: Any, dt: float) -> None:
        ticked.update(context, dt)

    def go(self, ticked: TickedMachine, context: Any, to: str) -> None:
        ticked.go(context, to)

    def read(self, ticked: TickedMachine) -> tuple[str, float]:
        return ticked.current, ticked.time

    def is_in(self, ticked: TickedMachine, state: str) -> bool:
        return ticked.machine.is_state(state, ticked.machine)

    def listen(
        self, ticked: TickedMachine, listener: Callable[[str, str, Any], object]
    ) -> Callable[[], None]:
        return ticked.on_change(listener)

    def snapshot(self, ticked: TickedMachine) -> dict[str, object]:
        return {"running": ticked.running, "current": ticked.current, "timeInState": ticked.time}


def backend() -> Adapter:
    return Adapter("transitions", version("transitions"), fsm=TransitionsCalls())
