"""Names and other values, as they stand in a step."""

import json
import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import msgspec

from tickspec.judge import OneOf, load_expectation

QUOTED = r'"(?:[^"\\]|\\.)*"'
FIRST_WORLD = "world 1"

_NUMBER = r"-?[0-9]{1,15}(?:\.[0-9]{1,20})?"
_SPLIT_AT_NAMES = re.compile(f"({QUOTED})", re.DOTALL)


class StepError(Exception):
    """A step cannot be used. Whoever catches this knows the file and the line."""


def visible(text: str) -> str:
    """With JSON escapes for control characters, and for others that a reader cannot tell apart."""
    if text.isascii() and text.isprintable():
        return text
    return "".join(
        each if each.isprintable() and not unicodedata.combining(each) else json.dumps(each)[1:-1]
        for each in text
    ).replace("\x7f", r"\u007f")


def as_json(value: object) -> str:
    def plain(other: object) -> object:
        return msgspec.to_builtins(other) if isinstance(other, msgspec.Struct) else repr(other)

    text = visible(json.dumps(value, ensure_ascii=False, default=plain, skipkeys=True))
    # Gherkin takes three escaped quotes in a doc string for its own delimiter.
    return re.sub(r'(\\\\)|(?:\\"){2,}', lambda run: run[1] or run[0].replace('\\"', r"\u0022"), text)


def from_json(text: str) -> Any:
    try:
        return load_expectation(json.loads(text, strict=False))
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise StepError(
            f"Cannot read {visible(text[:80])}. Names and values are written as in JSON, "
            r"so a backslash is \\ and a quote is \"."
        ) from error


def map_parts(text: str, words: Callable[[str], str], names: Callable[[str], str]) -> str:
    """Change the step's own words in one way, and the quoted names between them in another."""
    parts = _SPLIT_AT_NAMES.split(text)
    return "".join(names(part) if place % 2 else words(part) for place, part in enumerate(parts)).strip()


def normalise(text: str) -> str:
    """The spacing and letter case in which phrases are written."""

    def tidy(words: str) -> str:
        return re.sub(r" ?([,:]) ?", r"\1 ", re.sub(r"\s+", " ", words.lower()))

    return map_parts(text, tidy, str)


@dataclass(frozen=True)
class Kind:
    """A sort of value. `write` gives None for a value of another sort."""

    pattern: str
    read: Callable[[str], Any]
    write: Callable[[Any], str | None]
    shown: str
    """How the manual shows it. `{}` is the name of the slot."""


def _write_number(value: object) -> str | None:
    text = repr(value).removesuffix(".0")
    return text if type(value) in (int, float) and re.fullmatch(_NUMBER, text) else None


def _joined(item: Kind, values: object, joint: str) -> str | None:
    words = [item.write(value) for value in values] if isinstance(values, list) else []
    return joint.join(map(str, words)) if words and None not in words else None


def _list_of(item: Kind) -> Kind:
    return Kind(
        f"{item.pattern}(?:(?:,| and) {item.pattern})*",
        lambda text: [item.read(part) for part in re.findall(item.pattern, text, re.DOTALL)],
        lambda values: _joined(item, values, ", "),
        f"{item.shown}, ...",
    )


def _one_of(item: Kind) -> Kind:
    def read(text: str) -> Any:
        options = [item.read(part) for part in re.findall(item.pattern, text, re.DOTALL)]
        return OneOf(options) if len(options) > 1 else options[0]

    def write(value: object) -> str | None:
        return _joined(item, value.options if isinstance(value, OneOf) else [value], " or ")

    return Kind(f"{item.pattern}(?: or {item.pattern})*", read, write, item.shown)


def _words(meanings: Mapping[str, object]) -> Kind:
    return Kind(
        "|".join(meanings),
        meanings.__getitem__,
        lambda value: next((word for word, meaning in meanings.items() if meaning == value), None),
        "/".join(meanings),
    )


def _name_or(meanings: Mapping[str, object], lead: str = "") -> Kind:
    words = _words(meanings)
    return Kind(
        f"{lead}{QUOTED}|{words.pattern}",
        lambda text: meanings[text] if text in meanings else from_json(text.removeprefix(lead)),
        lambda value: words.write(value) or (lead + as_json(value) if isinstance(value, str) else None),
        f"{lead}{NAME.shown}",
    )


NAME = Kind(QUOTED, from_json, lambda value: as_json(value) if isinstance(value, str) else None, '"{}"')
NUMBER = Kind(_NUMBER, lambda text: float(text) if "." in text else int(text), _write_number, "{}")

KINDS = {
    "name": NAME,
    "names": _list_of(NAME),
    "codes": _one_of(NAME),
    "number": NUMBER,
    "numbers": _list_of(NUMBER),
    "count": Kind("[1-9][0-9]{0,3}", int, _write_number, "N"),
    "time": _one_of(NUMBER),
    "edge": _words({"entering": "enter", "exiting": "exit"}),
    "role": _words({"entering": "enter", "updating": "update", "exiting": "exit"}),
    "world": _name_or({"the world": FIRST_WORLD, "an unknown world": None}, lead="the world "),
    "context": _name_or({"an unknown object": None}),
    "source": _name_or({"no state": None}),
    "json": Kind(".+", from_json, as_json, "JSON"),
    "words": Kind(".+", str, str, "{}"),
}
