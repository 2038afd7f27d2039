"""From the user's fixture `tickspec_backend` to a running backend."""

from collections.abc import Iterator
from contextlib import closing
from os import fspath
from typing import Any

import pytest

from tickspec.backends.external.process import ProcessSession
from tickspec.backends.in_process import InProcessSession
from tickspec.backends.session import Session
from tickspec.check.report import Options

Processes = dict[tuple[str, ...], ProcessSession]


@pytest.fixture
def tickspec_options() -> Options:
    """Override this for another `seed` or `effort`, or for `strict`."""
    return Options()


@pytest.fixture(scope="session")
def tickspec_processes() -> Iterator[Processes]:
    """One for each command, since starting a program takes longer than a scenario does."""
    processes: Processes = {}
    yield processes
    for process in processes.values():
        process.close()


@pytest.fixture
def tickspec_session(tickspec_backend: Any, tickspec_processes: Processes) -> Iterator[Session]:
    if isinstance(tickspec_backend, list | tuple) and tickspec_backend:
        command = tuple(map(fspath, tickspec_backend))
        yield tickspec_processes.setdefault(command, ProcessSession(command))
    elif callable(tickspec_backend) or hasattr(tickspec_backend, "run"):
        factory = tickspec_backend if callable(tickspec_backend) else lambda: tickspec_backend
        with closing(InProcessSession(factory)) as session:
            yield session
    else:
        pytest.fail(
            f"The fixture tickspec_backend gave {tickspec_backend!r}. Return an object with `run(commands)`, "
            'a function that makes one, or a command as a list, such as ["node", "adapter.js"].',
            pytrace=False,
        )
