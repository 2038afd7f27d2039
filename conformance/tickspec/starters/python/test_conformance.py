"""The specification as pytest tests of the library behind adapter.py. In this folder, run: pytest"""

import pytest
from adapter import backend  # type: ignore[import-not-found, unused-ignore]

from tickspec.suite import *  # noqa: F403


@pytest.fixture
def tickspec_backend() -> object:
    return backend()
