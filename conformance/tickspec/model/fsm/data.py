"""What the model of the FSM remembers."""

from dataclasses import dataclass, field
from typing import Any, Literal

Phase = Literal["start", "update", "guard", "exit", "enter", "listener"]


@dataclass(frozen=True, slots=True)
class Definition:
    initial: str
    states: dict[str, dict[str, Any]]
    guards: list[dict[str, Any]]


@dataclass(slots=True, eq=False)
class Listener:
    machine: "Machine"
    hook: str
    released: bool = False


@dataclass(slots=True, eq=False)
class Machine:
    definition: Definition
    current: str
    running: bool = False
    time: float = 0.0
    running_dt: float = 0.0
    """The part of `time` that the update in progress added."""
    thrown_dt: float = 0.0
    """The part of `time` that updates which threw added."""
    context: str | None = None
    """The context of the latest call."""
    listeners: list[Listener] = field(default_factory=list)
    phase: Phase | None = None
    """The role of its hook that is running."""
    calling: Listener | None = None
    waiting: list[tuple[str, str]] = field(default_factory=list)
    """The target and context of each `go` that waits its turn."""
    inner_gos: int = 0
    """How often its hooks have called its `go` during the outer call."""
    single_go_at: int | None = None
    """Where the trace has the outcome of a `go` from `enter` that the MUSTs judge, until that is taken."""
    transitions: int = 0
    why: str = "fsm.start"
    """The rule that last settled the current state."""
