"""Tests that need something from outside skip without it, unless TICKSPEC_REQUIRE_TOOLS is set."""

import importlib
import os
import shutil

import pytest


def unavailable(reason):
    if os.environ.get("TICKSPEC_REQUIRE_TOOLS"):
        pytest.fail(f"{reason}, and TICKSPEC_REQUIRE_TOOLS is set")
    pytest.skip(reason, allow_module_level=True)


def require_program(*names):
    """The path of the first of these programs that is installed."""
    return next(filter(None, map(shutil.which, names)), None) or unavailable(f"{names[0]} is not on PATH")


def require_module(name):
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError:
        return unavailable(f"the package {name} is not installed")
