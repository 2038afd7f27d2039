"""Copies a starter into the user's folder, whole or not at all."""

import os
from contextlib import ExitStack, suppress
from pathlib import Path

from tickspec.errors import KitError
from tickspec.starters.manifest import load_starter


def write_starter(language: str, directory: Path) -> str:
    """Give the text to show: what was written, and what to do next."""
    starter = load_starter(language)
    contents = {directory / path: source.read_bytes() for path, source in starter.files().items()}
    kept = [directory / name for name in starter.only_if_missing if os.path.lexists(directory / name)]
    for path in kept:
        del contents[path]
    if taken := [str(path) for path in contents if os.path.lexists(path)]:
        raise KitError(
            f"Nothing was written, so as not to overwrite {', '.join(taken)}. Choose another folder."
        )
    try:
        _write_all(contents)
    except OSError as error:
        raise KitError(f"Cannot write to {directory}: {error.strerror}. Choose another folder.") from None
    paragraphs = [
        "\n".join([*(f"Wrote {path}" for path in contents), *(f"Kept your {path}" for path in kept)]),
        "In that folder, run:",
        f"    {starter.command}",
        f"That checks {starter.placeholder}, not your code, until you\n"
        f"change the lines marked REPLACE in {' and '.join(starter.change)}.",
        starter.note.strip("\n"),
    ]
    return "\n\n".join(filter(None, paragraphs))


def _write_all(contents: dict[Path, bytes]) -> None:
    with ExitStack() as undo:
        for path, content in contents.items():
            for folder in reversed(path.parents):
                if not os.path.lexists(folder):
                    folder.mkdir()
                    undo.callback(_remove, folder)
            with path.open("xb") as file:
                undo.callback(_remove, path)
                file.write(content)
        undo.pop_all()


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.rmdir() if path.is_dir() else path.unlink()
