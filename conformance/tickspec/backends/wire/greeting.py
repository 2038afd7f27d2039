"""Reads the outcome of `hello`."""

from typing import Any

import msgspec

from tickspec.backends.session import Greeting
from tickspec.backends.wire.replies import ProtocolError, excerpt
from tickspec.protocol import CAPABILITIES, SYSTEMS, VERSION, Outcome
from tickspec.protocol.replies import HelloValue


def read_greeting(outcome: Outcome) -> Greeting:
    value: Any = outcome.get("value")
    if isinstance(value, dict) and value.get("protocol") not in (None, VERSION):
        raise ProtocolError(
            f"The backend speaks protocol version {value['protocol']!r}, and this kit speaks {VERSION}. "
            f"Answer `hello` with the number {VERSION}, or use a kit of the backend's version."
        )
    try:
        hello = msgspec.convert(value, HelloValue)
    except msgspec.ValidationError as error:
        raise ProtocolError(
            f"The outcome of `hello` has the wrong shape: {error}. "
            f"It is {excerpt(msgspec.json.encode(outcome))}. "
            'Answer {"value": {"protocol": 1, "name": ..., "version": ..., "capabilities": [...]}}.'
        ) from None
    declared = dict.fromkeys(hello.capabilities or ())
    unknown = ", ".join(repr(name) for name in declared if name not in CAPABILITIES)
    warning = f"Unknown capabilities are ignored: {unknown}. The known ones are {', '.join(CAPABILITIES)}."
    if declared.keys().isdisjoint(SYSTEMS):
        raise ProtocolError(
            "The backend declares no suite, so there is nothing to check. Add `state`, `fsm` or both to the "
            f"capabilities in its `hello`. {warning if unknown else ''}".rstrip()
        )
    warnings = [warning] if unknown else []
    for system in SYSTEMS:
        if system not in declared and any(name.startswith(f"{system}.") for name in declared):
            warnings.append(
                f"The capabilities `{system}.*` have no effect without `{system}`. Declare it too."
            )
    return Greeting(
        hello.name or "unnamed backend",
        "" if hello.version is None else str(hello.version),
        frozenset(declared.keys() & CAPABILITIES),
        tuple(warnings),
    )
