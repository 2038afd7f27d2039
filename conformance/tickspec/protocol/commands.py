"""The commands as types. They give the JSON Schema, and tests hold all that the kit sends to them."""

from typing import Literal

import msgspec

Edge = Literal["enter", "exit"]


class _Command(msgspec.Struct, tag_field="op", tag=str.lower):
    pass


class Hello(_Command):
    """Comes first. Its value is a HelloValue."""


class Reset(_Command):
    """Forgets all tokens, callbacks and names."""


class Hook(_Command):
    """Makes a function. For a name in use, replaces its script and keeps the function."""

    hook: str
    do: "list[AnyCommand]" = []
    returns: str | bool | None = None
    once: bool = False


class Release(_Command):
    """Calls the unsubscribe function or disposer kept under this name, and keeps it."""

    handle: str


class Throw(_Command):
    """Only in a hook's script: throws a new error with this tag."""

    tag: str


class Define(_Command):
    """Defines a token. Its value has name, variants, default and indices."""

    state: str
    variants: list[str] = []


class _InWorld(_Command):
    world: str


class World(_InWorld):
    """Makes a world without the plugin."""


class Install(_InWorld):
    """Installs the plugin and keeps its disposer."""

    handle: str


class Request(_InWorld):
    """setNextState, or setNextStateForce."""

    state: str
    variant: str
    force: bool = False


class Current(_InWorld):
    """getState."""

    state: str


class Previous(_InWorld):
    """getPreviousState."""

    state: str


class Pending(_InWorld):
    """Reads the request: variant and force, or null."""

    state: str


class Subscribe(_Command):
    """addOnEnter or addOnExit."""

    state: str
    variant: str
    edge: Edge
    hook: str
    handle: str


class _OnEntity(_InWorld):
    entity: str


class Spawn(_OnEntity):
    """Spawns an entity."""


class Despawn(_OnEntity):
    """Despawns an entity, dead or alive."""


class Alive(_OnEntity):
    """Asks the world whether an entity is alive."""


class Scope(_OnEntity):
    """despawnOnEnter or despawnOnExit."""

    state: str
    variant: str
    edge: Edge


class Marker(_OnEntity):
    """Reads the component __scopedTo__<state>: mode and value, or null."""

    state: str


class Frame(_InWorld):
    """Runs one frame."""


class Codes(_Command):
    """Reads the error codes, in order."""


class Label(_Command):
    """OnEnter or OnExit."""

    state: str
    variant: str
    edge: Edge


class System(_InWorld):
    """Adds a system to the update schedule."""

    system: str
    hook: str
    before: list[str] = []
    after: list[str] = []


class App(_InWorld):
    """Makes an app, names its world, and keeps the disposer of its state plugin."""

    handle: str
    own_world: bool = False


class Footprint(_InWorld):
    """Counts the world's systems, components and resources."""


class MachineState(msgspec.Struct):
    """A state, and the names of its hooks."""

    name: str
    enter: str | None = None
    update: str | None = None
    exit: str | None = None


class GuardedTransition(msgspec.Struct):
    """`when` names a hook."""

    source: str = msgspec.field(name="from")
    to: str
    when: str


class _OnMachine(_Command):
    machine: str


class Machine(_OnMachine):
    """Builds a machine."""

    initial: str
    states: list[MachineState] = []
    transitions: list[GuardedTransition] = []


class Twin(_OnMachine):
    """Builds another machine from the very definition that `of` was built from."""

    of: str


class Start(_OnMachine):
    """Starts a machine."""

    context: str


class Update(_OnMachine):
    """Ticks a machine. dt is a multiple of 1/64."""

    context: str
    dt: float


class Go(_OnMachine):
    """Asks a machine to transition now."""

    context: str
    to: str


class Read(_OnMachine):
    """Reads current and time."""


class Is(_OnMachine):
    """Asks whether a machine is in this state."""

    state: str


class Listen(_OnMachine):
    """onChange."""

    hook: str
    handle: str


class Snapshot(_OnMachine):
    """Takes a snapshot and keeps it. Its value is the snapshot as JSON."""

    snapshot: str


class Reread(_Command):
    """Gives a kept snapshot as JSON, as it is now."""

    snapshot: str


_Shared = Hello | Reset | Hook | Release | Throw
_OfTokens = Define | Request | Current | Previous | Pending | Subscribe | Label | Codes
_OfWorlds = World | Install | App | Frame | System | Footprint | Spawn | Despawn | Alive | Scope | Marker
_OfMachines = Machine | Twin | Start | Update | Go | Read | Is | Listen | Snapshot | Reread
AnyCommand = _Shared | _OfTokens | _OfWorlds | _OfMachines
