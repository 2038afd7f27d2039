"""Writes report files whole or not at all."""

import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tickspec.errors import KitError


def require_writable(path: Path) -> None:
    """Refuse now, before the run, a path that `write_whole` would refuse after it."""
    with _explained(path):
        if not _is_stream(path):
            with _draft_beside(path.resolve()) as draft:
                draft.touch()


def write_whole(path: Path, content: bytes) -> None:
    with _explained(path):
        if _is_stream(path):
            path.write_bytes(content)
            return
        target = path.resolve()
        with _draft_beside(target) as draft:
            draft.write_bytes(content)
            draft.replace(target)


def _is_stream(path: Path) -> bool:
    """A device or a pipe, such as /dev/stdout, must be written to and never replaced."""
    # Not `exists`, which from Python 3.14 on hides errors such as a name that is too long.
    try:
        return not stat.S_ISREG(path.stat().st_mode)
    except FileNotFoundError:
        return False


@contextmanager
def _draft_beside(target: Path) -> Iterator[Path]:
    draft = target.with_name(f".tickspec-{secrets.token_hex(8)}.tmp")
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        if path.is_dir():
            raise KitError(f"Cannot write {path}: it is a folder. Name a file.")
        if not path.parent.is_dir():
            raise KitError(f"Cannot write {path}: there is no folder {path.parent}. Make it first.")
        if path.exists() and not os.access(path, os.W_OK):
            raise KitError(f"Cannot write {path}: it is read-only. Choose another path.")
        yield
    except OSError as error:
        raise KitError(f"Cannot write {path}: {error.strerror}. Choose another path.") from error
