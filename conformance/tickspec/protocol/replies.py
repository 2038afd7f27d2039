"""The shape of what an adapter sends. The library's own values may be anything: rules judge them."""

from typing import Annotated, Any, TypedDict

import msgspec

# Lua and PHP cannot tell an empty object from an empty list, so each stands for the other.
EmptyList = Annotated[list[Any], msgspec.Meta(max_length=0)]
EmptyObject = Annotated[dict[str, Any], msgspec.Meta(max_length=0)]


class Error(TypedDict, total=False):
    """A state error has code, expected, hint and detail. The error of `throw` has its tag."""

    code: Any
    expected: Any
    hint: Any
    detail: Any
    tag: Any
    message: Any


class _Result(TypedDict, total=False):
    value: Any
    error: Error | EmptyList | None
    thrown: Error | EmptyList | None
    unsupported: str | None


_Source = TypedDict("_Source", {"from": Any}, total=False)


class TraceEntry(_Result, _Source, total=False):
    """A call of a hook with its arguments, or the outcome of a command in its script."""

    hook: str | None
    world: Any
    context: Any
    time: Any
    dt: Any
    to: Any


class Outcome(_Result, total=False):
    """At most one of value, error, thrown and unsupported, and the hooks that the command called."""

    trace: list[TraceEntry | EmptyList] | EmptyObject | None


class Reply(msgspec.Struct, frozen=True):
    """One line of standard output: the request's id, and one outcome for each command."""

    id: int | float
    outcomes: list[Outcome | EmptyList]


class HelloValue(msgspec.Struct, frozen=True):
    """The value of `hello`."""

    protocol: int | float
    name: str | None = None
    version: str | int | float | None = None
    capabilities: list[str] | EmptyObject | None = None
