"""Functions that run when a token leaves or enters a variant, in any world."""

from collections.abc import Callable

from tickstate.functions import require_plain_function
from tickstate.state.errors import variant_text
from tickstate.state.host import Host
from tickstate.state.tokens import Edge, StateCallback, StateToken, V

UnsubscribeHandle = Callable[[], None]


def on_enter(token: StateToken[V], variant: V) -> str:
    """The label of the variant's enter callbacks."""
    return _label("OnEnter", token, variant)


def on_exit(token: StateToken[V], variant: V) -> str:
    """The label of the variant's exit callbacks."""
    return _label("OnExit", token, variant)


def _label(edge: str, token: StateToken[V], variant: V) -> str:
    token.index_of(variant)
    # Quoted, so that no choice of names makes two labels alike.
    return f"{edge}({token.name!r}, {variant_text(variant)!r})"


def add_on_enter(token: StateToken[V], variant: V, callback: StateCallback) -> UnsubscribeHandle:
    return _add(token, "enter", variant, callback)


def add_on_exit(token: StateToken[V], variant: V, callback: StateCallback) -> UnsubscribeHandle:
    return _add(token, "exit", variant, callback)


def _add(token: StateToken[V], edge: Edge, variant: V, callback: StateCallback) -> UnsubscribeHandle:
    token.index_of(variant)
    require_plain_function(callback, f"The {edge} callback")
    callbacks = token.registry.callbacks.setdefault((token, edge, variant), {})
    registration = object()
    callbacks[registration] = callback

    def unsubscribe() -> None:
        callbacks.pop(registration, None)

    return unsubscribe


def call_back(world: Host, token: StateToken[V], edge: Edge, variant: V) -> None:
    if callbacks := token.registry.callbacks.get((token, edge, variant)):
        for callback in callbacks.copy().values():  # One may add or release callbacks.
            callback(world)
