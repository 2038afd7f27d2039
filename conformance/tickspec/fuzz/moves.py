"""What the moves of both systems share."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, TypeVar

from tickspec.fuzz.choices import Choices
from tickspec.fuzz.themes import Theme
from tickspec.model.base import AllowedBehaviour, Model
from tickspec.model.case_builder import CaseBuilder
from tickspec.protocol import Command

M = TypeVar("M", bound=Model, covariant=True)

_REPEATABLE = frozenset({"request", "frame", "define", "scope", "despawn", "go", "update"})


@dataclass(frozen=True)
class GeneratorConfig:
    """What a generator knows of the backend."""

    allowed: AllowedBehaviour
    separators: tuple[str, ...] = ()
    """The text between the names in its own labels."""


def command(op: str, **keys: Any) -> Command:
    """A command, without the optional keys that say nothing."""
    return {"op": op, **{key: value for key, value in keys.items() if value or value == ""}}


class Moves(ABC, Generic[M]):
    """One case being generated. A move is a method that sends a few commands, or none if it does not apply.

    Moves only propose. The model refuses what is left open, so they need not know the rules.
    """

    MOVES: ClassVar[dict[str, int]]
    """The usual moves, and how often each is made."""
    CROWDS: ClassVar[tuple[str, ...]]
    DRILLS: ClassVar[tuple[str, ...]]
    """The rotas of themes. A method `_swell_NAME` plays each."""
    COMPANIONS: ClassVar[dict[str, tuple[str, ...]]] = {}
    """Situations that can hardly be entered without certain others."""

    def __init__(self, model: type[M], config: GeneratorConfig, choices: Choices, theme: Theme) -> None:
        self.choose = choices
        self.theme = theme
        self.situations = self._draw_situations(model, config.allowed)
        self.builder = CaseBuilder(model, replace(config.allowed, situations=self.situations))
        self.send = self.builder.send
        self.capabilities = config.allowed.capabilities
        # Reading can also hide a fault, by refreshing a cache or flushing a queue, so some cases read late.
        self._watchfulness = choices.pick((100, 60, 35, 20, 10, 0))
        self._counts: Counter[str] = Counter()

    def _draw_situations(self, model: type[M], allowed: AllowedBehaviour) -> frozenset[str]:
        """Most cases enter none, since only the failures before one count against a MUST."""
        offered = [rule for rule in model.SITUATIONS if rule in allowed.situations - allowed.failed]
        if self.theme.name or not offered or not self.choose.percent(25):
            return frozenset()
        drawn = self.choose.some(offered, self.choose.pick((1, 1, 1, 2)))
        return frozenset(drawn).union(*(self.COMPANIONS.get(rule, ()) for rule in drawn))

    @property
    def model(self) -> M:
        return self.builder.model

    def make(self, move: str) -> None:
        start = len(self.builder.commands)
        getattr(self, move)()
        if self.choose.percent(8):
            self._repeat(self.builder.commands[start:])
        if self.choose.percent(self._watchfulness):
            self.observe()

    def _repeat(self, commands: list[Command]) -> None:
        """The very same call again is what finds a stale cache."""
        for each in commands:
            if each["op"] in _REPEATABLE:
                self.builder.send_clearing_hooks(each)

    @abstractmethod
    def observe(self) -> None:
        """Read everything that the moves may have changed."""

    @abstractmethod
    def finish(self) -> None:
        """Bring out what the last moves left behind."""

    @abstractmethod
    def swell(self) -> None:
        """Play the case's theme."""

    def fresh(self, kind: str) -> str:
        self._counts[kind] += 1
        return f"{kind} {self._counts[kind]}"

    def script(
        self, hook: str, do: Sequence[Command] = (), returns: object = None, once: bool = False
    ) -> str:
        self.send(command("hook", hook=hook, do=list(do), returns=returns, once=once and bool(do or returns)))
        return hook
