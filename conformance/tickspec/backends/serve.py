"""A Python backend's side of the protocol. `check` runs this module as its child process."""

import codecs
import gc
import os
import sys
from typing import Any

import msgspec

from tickspec.adapter.hooks import encode_json
from tickspec.backends.loading import Backend, load_backend, summarise
from tickspec.errors import BackendError, KitError
from tickspec.protocol import Command


class _Request(msgspec.Struct):
    id: Any
    commands: list[Command]


_decode_request = msgspec.json.Decoder(_Request).decode


def answer(backend: Backend, line: bytes) -> bytes:
    try:
        request = _decode_request(line.removeprefix(codecs.BOM_UTF8))
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        example = '{"id": 1, "commands": [{"op": "hello"}]}'
        raise KitError(f"That line is no request: {error}. Send one a line, as in {example}.") from None
    try:
        return encode_json({"id": request.id, "outcomes": backend.run(request.commands)})
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise BackendError(f"crashed with {summarise(error)}. Turn each error into an outcome.") from error


def serve(name: str) -> None:
    """Answer requests on standard input until it ends."""
    # Whatever the backend prints, from C too, goes to the log and cannot tear a reply.
    with os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        backend = load_backend(name)()
        # Sparing the collector all that was imported makes the exit quicker, for a backend without `reset`.
        gc.freeze()
        for line in filter(bytes.strip, sys.stdin.buffer):
            try:
                replies.write(answer(backend, line) + b"\n")
            except BackendError as error:
                raise KitError(f"The backend {error}") from None
            replies.flush()


if __name__ == "__main__":
    try:
        serve(sys.argv[1])
    except KitError as failure:
        sys.exit(str(failure))
