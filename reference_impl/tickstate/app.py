"""A world together with the plugins that live as long as it does."""

from collections.abc import Callable, Iterable
from os import PathLike
from pathlib import Path
from typing import Any, Generic, Protocol, Self, TypeVar, overload

from tickstate.ecs import World
from tickstate.functions import require_plain_function
from tickstate.state.host import Host
from tickstate.state.plugin import register_states_plugin


class TickingHost(Host, Protocol):
    def update(self, dt: float) -> None:
        """Run one frame."""


W = TypeVar("W", bound=TickingHost)

Plugin = Callable[["App[Any]"], Callable[[], object] | None]
"""Sets something up, and may give the function that undoes it."""


class Fiber:
    """One plugin's life in one app."""

    def __init__(self, undo: Callable[[], object] | None) -> None:
        self._undo = undo

    def dispose(self) -> None:
        """Only the first call that succeeds does anything."""
        if self._undo is not None:
            self._undo()
            self._undo = None


class App(Generic[W]):
    """Made by `create_app`."""

    def __init__(self, world: W) -> None:
        self.world = world
        self.frame = 0
        """How many frames have begun."""
        self.on_frame_start: list[Callable[[], object]] = []
        """Called before the frame, so a system that one adds runs in it."""
        self._fibers: list[Fiber] = []
        self.state_fiber = self.use(state_plugin())

    def use(self, plugin: Plugin) -> Fiber:
        require_plain_function(plugin, "A plugin")
        undo = plugin(self)
        if callable(undo):
            require_plain_function(undo, "The function that undoes a plugin")
        self._fibers.append(fiber := Fiber(undo))
        return fiber

    def update(self, dt: float = 0.0) -> None:
        for task in list(self.on_frame_start):
            task()
        self.frame += 1
        self.world.update(dt)

    def dispose(self) -> None:
        """Dispose of every plugin, the last first. After an error, another call goes on from that plugin."""
        while self._fibers:
            self._fibers[-1].dispose()
            self._fibers.pop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.dispose()


def state_plugin() -> Plugin:
    return lambda app: register_states_plugin(app.world)


_Folder = str | PathLike[str]


@overload
def create_app(
    world: None = None, *, plugins: Iterable[Plugin] = (), dev_root: _Folder | None = None
) -> App[World]: ...
@overload
def create_app(world: W, *, plugins: Iterable[Plugin] = (), dev_root: _Folder | None = None) -> App[W]: ...
def create_app(
    world: TickingHost | None = None, *, plugins: Iterable[Plugin] = (), dev_root: _Folder | None = None
) -> App[Any]:
    """An app with the state plugin, on a world of its own or the caller's.

    `dev_root` opens it to `python -m tickstate.dev`, which can run any code in it.
    """
    app = App(World() if world is None else world)
    try:
        for plugin in plugins:
            app.use(plugin)
        if dev_root is not None:
            # Imported here, so that a shipped game loads no networking.
            from tickstate.dev.server import dev_plugin

            app.use(dev_plugin(Path(dev_root)))
    except BaseException:
        app.dispose()
        raise
    return app
