"""The file through which a client finds a game. Whoever can read it can run code in that game."""

import json
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tickstate.dev.wire import DevError

FILE_NAME = ".tickstate-dev.json"


class Address(NamedTuple):
    port: int
    key: str


def publish(root: Path, address: Address) -> None:
    """Replaces the file of an earlier game."""
    # A temporary file is private from its first moment, and the rename never shows half a file.
    with tempfile.NamedTemporaryFile("w", dir=root, prefix=FILE_NAME, delete=False) as draft:
        json.dump(address._asdict(), draft)
    try:
        Path(draft.name).replace(root / FILE_NAME)
    finally:
        Path(draft.name).unlink(missing_ok=True)


def withdraw(root: Path, address: Address) -> None:
    """Leaves the file of a later game alone."""
    with suppress(DevError):
        if look_up(root) == address:
            (root / FILE_NAME).unlink(missing_ok=True)


def look_up(root: Path) -> Address:
    path = root / FILE_NAME
    try:
        content = json.loads(path.read_bytes())
    except FileNotFoundError:
        raise DevError(
            "no-game", f"No game is running in {root}. Start one with create_app(dev_root={str(root)!r})."
        ) from None
    except OSError as error:
        raise DevError("no-game", f"Cannot read {path}: {error.strerror}. Check --root.") from None
    except (ValueError, RecursionError):
        content = None
    match content:
        case {"port": int(port), "key": str(key)} if 0 < port < 1 << 16 and key.isascii():
            return Address(port, key)
    raise DevError("no-game", f"{path} is damaged. Start the game again.")
