"""The whole suite on the reference, through pytest-bdd, just as a user would write it."""

import pytest

from tickspec.backends.reference import backend
from tickspec.check.report import Options
from tickspec.suite import *  # noqa: F403


@pytest.fixture
def tickspec_backend():
    return backend()


@pytest.fixture
def tickspec_options():
    return Options(strict=True, effort="quick")
