"""The data of the baseline world states. Each `memo` is scratch space for a planted backend."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

TRANSITIONS = "transitionStates"
INPUT = "input-frame-start-scan"
TRANSFORMS = "propagateTransforms"
MODES = {"exit": 0, "enter": 1}

ALREADY_DEFINED = "state-already-defined"
NOT_REGISTERED = "state-not-registered"
INVALID_VARIANT = "invalid-variant"
DEFAULT_REQUIRED = "state-default-required"


class StateError(Exception):
    def __init__(self, code, detail):
        super().__init__(code)
        self.code, self.detail = code, detail
        self.expected, self.hint = "a valid call", f"look up {code}"


class DuplicateComponentError(Exception):
    pass


@dataclass(eq=False)
class Token:
    name: str
    variants: list[str]
    default: str
    indices: dict[str, int]
    number: int


class Request(NamedTuple):
    variant: str
    force: bool


class Marker(NamedTuple):
    mode: int
    value: int


@dataclass(eq=False)
class Registration:
    callback: Callable


class System(NamedTuple):
    run: Callable
    before: list[str]
    after: list[str]


@dataclass(eq=False)
class World:
    installed: bool = False
    slots: dict[Token, "Slot"] = field(default_factory=dict)
    entities: dict[object, dict[str, Marker]] = field(default_factory=dict)
    systems: dict[str, System] = field(default_factory=dict)
    components: set[str] = field(default_factory=set)
    spawned: int = 0
    frames: int = 0
    memo: dict = field(default_factory=dict)


@dataclass(eq=False)
class Slot:
    """One token in one world."""

    world: World
    token: Token
    current: str
    previous: str
    request: Request | None = None
    memo: dict = field(default_factory=dict)
