"""A case in the making: the commands that a model has accepted, and its predictions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from tickspec.model.base import AllowedBehaviour, Model
from tickspec.model.prediction import Prediction, RefusalError
from tickspec.protocol import Command

M = TypeVar("M", bound=Model, covariant=True)

# A model that refused halfway through a command is rebuilt from the commands.
# That is far cheaper than copying it before each one.
_MOST_REPLAYED = 4000


@dataclass(frozen=True)
class GeneratorConfig:
    """What a generator knows of the backend."""

    allowed: AllowedBehaviour
    separators: tuple[str, ...] = ()
    """The text between the names in its own labels."""


def command(op: str, **keys: Any) -> Command:
    """A command, without the optional keys that say nothing."""
    return {"op": op, **{key: value for key, value in keys.items() if value or value == ""}}


class CaseBuilder(Generic[M]):
    def __init__(self, model: type[M], allowed: AllowedBehaviour, *, may_close: bool = True) -> None:
        self.model = model(allowed)
        self._may_close = may_close
        self.commands: list[Command] = []
        self.predictions: list[Prediction] = []
        self.closed = False
        """Whether refusals have cost so much that the case takes nothing more."""
        self.left_out = 0
        """How many combinations of events a systematic case was meant to hold, and does not."""
        self._counts: dict[str, int] = {}
        self._refused = 0
        self._replayed = 0
        self._refused_hooks: tuple[str, ...] = ()

    @property
    def work(self) -> int:
        """How many commands the model has been put through."""
        return len(self.commands) + self._refused + self._replayed

    def send(self, command: Command) -> bool:
        """Add the command, unless the model refuses it."""
        if self.closed:
            return False
        try:
            self.predictions.append(self.model.apply(command))
        except RefusalError as refusal:
            self._refused_hooks = refusal.hooks
            self._refused += 1
            if self.model.partly_applied:
                self._rebuild()
            return False
        self.commands.append(command)
        return True

    def send_clearing_hooks(self, command: Command) -> bool:
        """Add the command, first emptying any hooks that would make the model refuse it."""
        for _ in range(4):
            if self.send(command):
                return True
            if not self._refused_hooks:
                break
            for hook in self._refused_hooks:
                self.send({"op": "hook", "hook": hook})
        return False

    def new_name(self, kind: str) -> str:
        count = self._counts[kind] = self._counts.get(kind, 0) + 1
        return f"{kind} {count}"

    def script(
        self, hook: str, do: Sequence[Command] = (), returns: object = None, once: bool = False
    ) -> str:
        self.send(command("hook", hook=hook, do=list(do), returns=returns, once=once and bool(do or returns)))
        return hook

    def _rebuild(self) -> None:
        self._replayed += len(self.commands)
        self.closed = self._may_close and self._replayed > _MOST_REPLAYED
        if not self.closed:
            self.model = type(self.model)(self.model.allowed)
            for command in self.commands:
                self.model.apply(command)


def predict(model: type[M], allowed: AllowedBehaviour, commands: Iterable[Command]) -> CaseBuilder[M]:
    """The case that is left of these commands without the ones that the model refuses."""
    builder = CaseBuilder(model, allowed)
    for command in commands:
        builder.send(command)
    return builder
