"""From the ways in which users name a backend to a session."""

import sys
from dataclasses import dataclass
from typing import BinaryIO

from tickspec.backends.external.process import DEFAULT_TIMEOUT, ProcessSession
from tickspec.backends.in_process import InProcessSession
from tickspec.backends.loading import load_backend
from tickspec.backends.session import Session


@dataclass(frozen=True)
class BackendSpec:
    """A backend as the command line gives it. It can be pickled, so that a worker can open its own."""

    name: str = "reference"
    """A Python backend, used where there is no `command`."""
    command: tuple[str, ...] = ()
    in_process: bool = False
    timeout: float = DEFAULT_TIMEOUT

    def open(self, wire: BinaryIO | None = None) -> Session:
        if self.in_process:
            return InProcessSession(lambda: load_backend(self.name)(), wire)
        # -P: the user's folder must not hide the kit's own imports.
        command = self.command or (sys.executable, "-P", "-m", "tickspec.backends.serve", self.name)
        return ProcessSession(command, self.timeout, wire)
