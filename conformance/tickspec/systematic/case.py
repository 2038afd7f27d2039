"""What the enumerated cases of both systems share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from tickspec.model.base import Model
from tickspec.model.case_builder import CaseBuilder, GeneratorConfig
from tickspec.protocol import Command
from tickspec.protocol.declarations import COMMANDS, IN_SCRIPTS, names_made
from tickspec.systematic.reads import every_read

M = TypeVar("M", bound=Model, covariant=True)
C = TypeVar("C", bound="EnumeratedCase[Model]")

WRAPPING_COUNTS = (256, 255, 128)
"""A counter in a narrow integer is back where it was after one of these many steps."""
TELLING_COUNTS = (4, 5, 8, 9, 16, 17, 32, 33, 64, 65, 128, 129, 256, 257)
"""At these a buffer, a chunk or a mask is exactly full, or has just overflowed."""


class LeftOutError(Exception):
    """An event cannot happen here: it is left open, or needs what the backend lacks or has failed."""


class EnumeratedCase(ABC, Generic[M]):
    OPEN_IN_HOOKS: ClassVar[frozenset[str]] = frozenset()
    """The reads that are left open inside a hook."""

    def __init__(self, model: type[M], config: GeneratorConfig) -> None:
        self.builder = builder = CaseBuilder(model, config.allowed)
        self.send, self.script, self.new_name = builder.send, builder.script, builder.new_name
        self.scheduled: dict[str, Script] = {}
        """What hooks are to do in the coming call."""
        self.scripted_calls = 0
        """How many calls have run the scripts that were scheduled for them."""

    @property
    def model(self) -> M:
        return self.builder.model

    @abstractmethod
    def run_scheduled(self) -> None:
        """Make the call in which the events that are scheduled for hooks happen."""

    @abstractmethod
    def names_in_use(self, *, full: bool) -> dict[str, Sequence[str]]:
        """By their kind: those that recent events may have touched or, if `full`, older ones too."""

    @abstractmethod
    def probe(self) -> None:
        """Read everything and use the system in the usual ways, so that what events left behind shows."""

    def short_probe(self) -> None:
        """Read what the calls of hooks do not show. It comes after each event of a sequence."""

    @abstractmethod
    def start_afresh(self) -> None:
        """Let later events happen to a new world or machine, if there can be one."""

    @abstractmethod
    def long_probe(self, *, is_last: bool) -> None:
        """Read more, and use more: for after several combinations, or a fixed case."""

    def drop_scheduled(self) -> None:
        self.scheduled = {}

    def clear_unused_scripts(self) -> None:
        """So that they do not get in the way of later events."""
        for name in [name for name, hook in self.model.hooks.items() if hook.once]:
            self.script(name)

    def require(self, *commands: Command) -> None:
        for command in commands:
            if not self.send(command):
                raise LeftOutError

    def run_scripts(self, call: Command) -> None:
        """Give each hook its script for one call, and see that `call` runs them all."""
        for hook, script in self.scheduled.items():
            self.require(script.as_command(hook))
        self.require(call)
        if any(self.model.hooks[hook].once for hook in self.scheduled):
            raise LeftOutError
        self.scripted_calls += 1
        self.drop_scheduled()

    def reads(self, *, full: bool = False) -> Sequence[Command]:
        """Reads with more than two arguments are many, so only a `full` list has them."""
        names = tuple((kind, tuple(each)) for kind, each in self.names_in_use(full=full).items())
        return [
            self._with_new_names(read) if COMMANDS[read["op"]].creates else read
            for read in every_read(names, None if full else 2)
        ]

    def reads_for_a_script(self) -> list[Command]:
        """Those that may stand in a hook, and that the model takes at this moment."""
        reads = [read for read in self.reads() if read["op"] in IN_SCRIPTS - self.OPEN_IN_HOOKS]
        return [read for read in reads if self.send(read)]

    def read_everything(self, *, full: bool = False) -> None:
        for read in self.reads(full=full):
            self.send(read)

    def _with_new_names(self, read: Command) -> Command:
        kinds = (kind for kind, _ in names_made(read))
        return read | dict(zip(COMMANDS[read["op"]].creates, map(self.new_name, kinds), strict=True))


@dataclass(slots=True)
class Script:
    """What a hook is to do at its next call."""

    do: list[Command]
    returns: object = None

    @property
    def throws(self) -> bool:
        return bool(self.do) and self.do[-1]["op"] == "throw"

    def as_command(self, hook: str) -> Command:
        command = {"op": "hook", "hook": hook, "do": self.do, "returns": self.returns, "once": True}
        return {key: value for key, value in command.items() if value not in (None, [])}


@dataclass(frozen=True, eq=False)
class Event(Generic[C]):
    """One thing that is done in one place."""

    name: str
    happen: Callable[[C], None]


FixedCase = Callable[[GeneratorConfig], EnumeratedCase[Model]]


@dataclass(frozen=True)
class Topic(Generic[C]):
    """A few events that work on one part of an implementation, so that longer combinations stay few."""

    open_case: Callable[[GeneratorConfig, int], C]
    """The number chooses one of many set-ups, with other names and shapes. 0 is the usual one."""
    events: Sequence[Event[C]]


@dataclass(frozen=True)
class Alphabet(Generic[C]):
    """What one system's systematic cases are made of."""

    open_case: Callable[[GeneratorConfig], C]
    events: Sequence[Event[C]]
    """Those that matter most in combination come first."""
    topics: Mapping[str, Topic[C]]
    fixed: Mapping[str, Sequence[FixedCase]]
    """By what they are cases of."""


def named(names: Sequence[str], events: Sequence[Event[C]]) -> list[Event[C]]:
    by_name = {event.name: event for event in events}
    return [by_name[name] for name in names]


def in_order_of(first: Sequence[str], events: Sequence[Event[C]]) -> list[Event[C]]:
    """The events with these names, then the others."""
    return list(dict.fromkeys([*named(first, events), *events]))


def telling_indices(size: int) -> list[int]:
    """The last index of a long list, then those that a byte or a mask confuses with it or overflows at."""
    last = size - 1
    indices = [last, *(last % width for width in (256, 64, 32)), 255, 256, 127, 128, 64, 32, 0]
    return [index for index in dict.fromkeys(indices) if 0 <= index < size]
