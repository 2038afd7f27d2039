"""Binds each scenario of the specification to a pytest-bdd test."""

import re
from collections.abc import Callable
from importlib.resources import files

from pytest_bdd import scenario

from tickspec.spec.catalogue import load_rules
from tickspec.suite.running_case import RunningCase
from tickspec.suite.tags import register_tags_if_configured


def scenario_tests() -> dict[str, Callable[..., None]]:
    """By name, in the order of the specification. Each has its rule's tags as markers."""
    if not register_tags_if_configured():
        raise ImportError(
            "Import tickspec.suite in a test module, not in conftest.py, and leave the pytest-bdd plugin on. "
            "A conftest.py can import tickspec.suite.steps."
        )
    folder = str(files("tickspec.features"))
    written = dict.fromkeys(
        (rule.id, each.path.removeprefix("features/"), each.written_name)
        for rule in load_rules().values()
        for each in rule.scenarios
    )
    return {
        _test_name(rule, name): scenario(path, name, features_base_dir=folder)(_after_the_steps)
        for rule, path, name in written
    }


def _test_name(rule: str, scenario_name: str) -> str:
    return re.sub(r"\W+", "_", f"test {rule} {scenario_name}".lower()).strip("_")


def _after_the_steps(tickspec_case: RunningCase) -> None:
    """Naming the fixture lets pytest see at collection that `tickspec_backend` has parameters."""
