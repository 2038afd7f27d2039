"""Copies a starter into the user's folder, whole or not at all."""

import os
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Literal

from tickspec.errors import KitError

_NEXT_STEPS = {
    "python": ("tickspec check adapter:backend", "the kit's own tickstate", "adapter.py"),
    "node": ("tickspec check -- node adapter.js", "the small FSM in placeholder.mjs", "adapter.js"),
}


def write_starter(language: Literal["python", "node"], directory: Path) -> str:
    """Give the text to show: what was written, and what to do next."""
    sources = sorted(files(__package__).joinpath(language).iterdir(), key=lambda source: source.name)
    contents = {directory / source.name: source.read_bytes() for source in sources if source.is_file()}
    if taken := [str(path) for path in contents if os.path.lexists(path)]:
        raise KitError(
            f"Nothing was written, so as not to overwrite {', '.join(taken)}. Choose another folder."
        )
    try:
        _write_all(directory, contents)
    except OSError as error:
        raise KitError(f"Cannot write to {directory}: {error.strerror}. Choose another folder.") from None
    command, stand_in, adapter = _NEXT_STEPS[language]
    return "\n".join(
        [
            *(f"Wrote {path}" for path in contents),
            "",
            "In that folder, run:",
            "",
            f"    {command}",
            "",
            f"That checks {stand_in}, not your code, until you",
            f"change the lines marked REPLACE in {adapter}.",
        ]
    )


def _write_all(directory: Path, contents: dict[Path, bytes]) -> None:
    new_folders = [folder for folder in (directory, *directory.parents) if not os.path.lexists(folder)]
    written = []
    try:
        directory.mkdir(parents=True, exist_ok=True)
        for path, content in contents.items():
            with path.open("xb") as file:
                written.append(path)
                file.write(content)
    except OSError:
        for undo in [path.unlink for path in written] + [folder.rmdir for folder in new_folders]:
            with suppress(OSError):
                undo()
        raise
