"""The protocol as a JSON Schema."""

from typing import Any

import msgspec

from tickspec.protocol import VERSION
from tickspec.protocol.commands import AnyCommand
from tickspec.protocol.replies import HelloValue, Reply

DIALECT = "https://json-schema.org/draft/2020-12/schema"


class RequestLine(msgspec.Struct, frozen=True):
    """One message from the kit."""

    id: int
    commands: list[AnyCommand]


def protocol_schema() -> dict[str, Any]:
    (request, reply, _), definitions = msgspec.json.schema_components([RequestLine, Reply, HelloValue])
    title = f"A line of the tickspec protocol, version {VERSION}"
    return {"$schema": DIALECT, "title": title, "anyOf": [request, reply], "$defs": definitions}


def schema_as_file(schema: dict[str, Any]) -> bytes:
    return msgspec.json.format(msgspec.json.encode(schema)) + b"\n"
