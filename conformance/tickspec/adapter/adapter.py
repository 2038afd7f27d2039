"""A backend, made from the calls into a library."""

from collections.abc import Callable, Iterable
from typing import Any

from tickspec.adapter.calls import FsmCalls, StateCalls
from tickspec.adapter.fsm_ops import FsmOps
from tickspec.adapter.hooks import NamedObjects, TaggedError, as_json
from tickspec.adapter.state_ops import OPTIONAL_METHODS, StateOps
from tickspec.protocol import VERSION, Command, Outcome


class Adapter:
    def __init__(
        self,
        name: str,
        version: str = "",
        *,
        state: StateCalls | None = None,
        fsm: FsmCalls | None = None,
        without: Iterable[str] = (),
    ) -> None:
        """`without` withholds capabilities that would follow from the calls, such as "throw"."""
        self._state, self._fsm = state, fsm
        withheld = set(without)
        capabilities = [each for each in _capabilities(state, fsm) if each not in withheld]
        self._hello = {"protocol": VERSION, "name": name, "version": version, "capabilities": capabilities}
        # It outlives a reset, so that a callback which the library has kept gives itself away.
        self._trace: list[dict[str, Any]] = []
        self._forget()

    def run(self, commands: Iterable[Command]) -> list[Outcome]:
        outcomes = []
        for command in commands:
            outcome = self._perform(command)
            if self._trace:
                outcome["trace"] = self._trace.copy()
                self._trace.clear()
            outcomes.append(outcome)
        return outcomes

    def _perform(self, command: Command) -> Outcome:
        operation = self._operations.get(op := str(command.get("op")))
        if operation is None:
            return {"unsupported": f"the command {op!r}"}
        try:
            return operation(command)
        except NotImplementedError as error:
            return {"unsupported": f"{op!r} is not implemented: {error}"}
        except Exception as error:
            return {"thrown": self._describe(error)}

    def _describe(self, error: Exception) -> dict[str, Any]:
        if (tag := _tag_in(error)) is not None:
            return {"tag": tag}
        if self._state and isinstance(error, self._state.duplicate_component):
            return {"code": "component-already-present"}
        fields: dict[str, Any] = as_json(self._state and self._state.describe_error(error))
        return fields or {"message": f"{type(error).__name__}: {error}"}

    def _forget(self) -> None:
        named = NamedObjects(self._perform, self._trace)
        owners = [named, self._state and StateOps(self._state, named), self._fsm and FsmOps(self._fsm, named)]
        self._operations: dict[str, Callable[[Command], Outcome]] = {
            name.removeprefix("op_"): getattr(owner, name)
            for owner in filter(None, owners)
            for name in vars(type(owner))
            if name.startswith("op_")
        }
        self._operations |= {"hello": lambda command: {"value": self._hello}, "reset": self._reset}

    def _reset(self, command: Command) -> Outcome:
        for calls in (self._state, self._fsm):
            if calls:
                calls.reset()
        self._forget()
        return {}


def _capabilities(state: StateCalls | None, fsm: FsmCalls | None) -> list[str]:
    def overrides(method: str) -> bool:
        return getattr(type(state), method) is not getattr(StateCalls, method)

    capabilities = ["reset", "throw"] if state is None or overrides("reset") else ["throw"]
    if state:
        capabilities += ["state", *state.declares]
        capabilities += [name for name, methods in OPTIONAL_METHODS.items() if any(map(overrides, methods))]
    return [*capabilities, "fsm", *fsm.declares] if fsm else capabilities


def _tag_in(error: BaseException | None) -> str | None:
    """The tag of the error that `throw` made, however the library has wrapped it."""
    if error is None:
        return None
    if isinstance(error, TaggedError):
        return str(error)
    wrapped = [*getattr(error, "exceptions", ()), error.__cause__ or error.__context__]
    return next((tag for tag in map(_tag_in, wrapped) if tag is not None), None)
