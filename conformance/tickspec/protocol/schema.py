"""The protocol as a JSON Schema."""

from typing import Any

import msgspec

from tickspec.protocol import VERSION
from tickspec.protocol.commands import AnyCommand
from tickspec.protocol.replies import HelloValue, Reply

# A validator that defaults to one draft, as Ajv does, refuses a `$schema` that names another.
_DRAFTS = "Means the same under JSON Schema drafts 7, 2019-09 and 2020-12."


class RequestLine(msgspec.Struct, frozen=True):
    """One message from the kit."""

    id: int
    commands: list[AnyCommand]


def protocol_schema() -> dict[str, Any]:
    (request, reply, _), definitions = msgspec.json.schema_components([RequestLine, Reply, HelloValue])
    title = f"A line of the tickspec protocol, version {VERSION}"
    return whole_schema(title, {"anyOf": [request, reply]}, definitions)


def whole_schema(title: str, root: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    return {"title": title, "$comment": _DRAFTS, **root, "$defs": _standard(definitions)}


def _standard(schema: Any) -> Any:
    """Without `discriminator`, which msgspec takes from OpenAPI and strict validators refuse."""
    if isinstance(schema, dict):
        return {key: _standard(value) for key, value in schema.items() if key != "discriminator"}
    return list(map(_standard, schema)) if isinstance(schema, list) else schema


def schema_as_file(schema: dict[str, Any]) -> bytes:
    return msgspec.json.format(msgspec.json.encode(schema)) + b"\n"
