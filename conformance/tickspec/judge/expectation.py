"""An expectation is an outcome in which any part may be one of the matchers below.

An object is judged on the keys that it lists. In an outcome or a trace entry, `error`, `thrown`, `trace`
and `hook` are judged too where they are not listed: they must then be absent. So `{}` means "succeeds
and calls no hook". In JSON, a matcher is an object with one key that starts with `$`.
"""

from typing import Any, Literal

import msgspec

Expectation = Any


class Anything(msgspec.Struct, frozen=True):
    """Any `thing` (even none), any non-empty `text`, or any `object`."""

    kind: Literal["thing", "text", "object"] = msgspec.field(name="$any")


class OneOf(msgspec.Struct, frozen=True):
    """Whatever meets at least one of the options."""

    options: list[Expectation] = msgspec.field(name="$one_of")


class AnyOrder(msgspec.Struct, frozen=True):
    """Inside a list: each of these runs of items once, whole, in any order."""

    runs: list[list[Expectation]] = msgspec.field(name="$any_order")


class SomeOf(msgspec.Struct, frozen=True):
    """Inside a list: each of these runs of items once or not at all, whole, in any order."""

    runs: list[list[Expectation]] = msgspec.field(name="$some_of")


class SameAs(msgspec.Struct, frozen=True):
    """The value of the earlier outcome with this index."""

    index: int = msgspec.field(name="$same_as")


class DiffersFrom(msgspec.Struct, frozen=True):
    """Text that is the value of none of the earlier outcomes with these indices."""

    indices: list[int] = msgspec.field(name="$differs_from")


ANYTHING = Anything("thing")
ANY_TEXT = Anything("text")
ANY_OBJECT = Anything("object")

MATCHERS = {
    msgspec.structs.fields(matcher)[0].encode_name: matcher
    for matcher in (Anything, OneOf, AnyOrder, SomeOf, SameAs, DiffersFrom)
}


def load_expectation(data: Any) -> Expectation:
    """Undo `msgspec.to_builtins`. A malformed matcher raises `msgspec.ValidationError`."""
    if isinstance(data, list):
        return [load_expectation(item) for item in data]
    if not isinstance(data, dict):
        return data
    loaded = {key: load_expectation(value) for key, value in data.items()}
    matcher = next((MATCHERS[key] for key in loaded if key in MATCHERS), None)
    return loaded if matcher is None else msgspec.convert(loaded, matcher)
