"""The features as pytest-bdd tests. Steps gather a case, which runs in one batch when they are through."""

import re
from collections.abc import Callable
from importlib.resources import files
from typing import Any

import pytest
from pytest_bdd import parsers, scenario, step
from pytest_bdd.feature import get_feature
from pytest_bdd.parser import ScenarioTemplate
from pytest_bdd.utils import CONFIG_STACK

from tickspec.backends.case_runner import CaseRunner
from tickspec.backends.session import Session
from tickspec.check.probes import probe_footprint
from tickspec.check.report import Options
from tickspec.check.results import RunResults
from tickspec.check.scenarios import failing_command, scenario_failure
from tickspec.spec.catalogue import feature_files, load_rules
from tickspec.spec.compiling import compile_scenario
from tickspec.spec.document import Rule, Scenario, Step
from tickspec.spec.steps.text import normalise
from tickspec.spec.steps.vocabulary import STEPS
from tickspec.suite.verdicts import backend_errors_explained, conclude, skip_unless_declared

_FEATURES = str(files("tickspec.features"))


class _Vocabulary(parsers.StepParser):
    """All phrases as one step definition, since pytest-bdd tries each definition on every step."""

    def parse_arguments(self, name: str) -> dict[str, Any]:
        return {"text": name}

    def is_matching(self, name: str) -> bool:
        text = normalise(name)
        return any(phrase.read(text) is not None for phrase in STEPS)


@pytest.fixture
def tickspec_steps() -> list[tuple[str, str | None]]:
    """The text and the doc string of each step so far."""
    return []


def _take_step(tickspec_steps: list[tuple[str, str | None]], text: str, docstring: str | None = None) -> None:
    tickspec_steps.append((text, docstring))


def step_definitions() -> dict[str, object]:
    # pytest-bdd leaves a step's fixture among the caller's variables, and a class body has real ones.
    class Definitions:
        step(_Vocabulary("tickspec"))(_take_step)

    return {name: each for name, each in vars(Definitions).items() if not name.startswith("_")}


def scenario_tests() -> dict[str, Callable[..., None]]:
    """By name, in the order of the specification. Each has its rule's tags as markers."""
    if not CONFIG_STACK:
        raise ImportError(
            "Import tickspec.suite in a test module, not in conftest.py, and leave the pytest-bdd plugin on."
        )
    rules, tests = load_rules(), {}
    templates = [
        (path, template)
        for path in feature_files()
        for template in get_feature(_FEATURES, path).scenarios.values()
    ]
    for tag in sorted({tag for _, template in templates for tag in _tags(template)}):
        CONFIG_STACK[-1].addinivalue_line("markers", f"{tag}: a tag of tickspec's specification")
    for path, template in templates:
        rule = next(rules[tag] for tag in _tags(template) if tag in rules)
        name = re.sub(r"\W+", "_", f"test {rule.id} {template.name}".lower()).strip("_")
        tests[name] = scenario(path, template.name, features_base_dir=_FEATURES)(_test_of(rule, template))
    return tests


def _tags(template: ScenarioTemplate) -> set[str]:
    assert template.rule, "the catalogue allows no scenario outside a rule"
    return template.rule.tags


def _test_of(rule: Rule, template: ScenarioTemplate) -> Callable[..., None]:
    def test(
        tickspec_steps: list[tuple[str, str | None]], tickspec_session: Session, tickspec_options: Options
    ) -> None:
        taken = zip(template.steps, tickspec_steps, strict=True)
        steps = tuple(Step(written.keyword, text, written.line_number, doc) for written, (text, doc) in taken)
        path = template.feature.filename
        compiled = compile_scenario(Scenario(template.name, rule.id, steps, path, template.line_number))
        with backend_errors_explained():
            skip_unless_declared(tickspec_session, compiled.needs)
            runner = CaseRunner(tickspec_session)
            if any(command["op"] == "footprint" for command in compiled.case.commands):
                _skip_without_counts(runner, rule)
            attempt = runner.run(compiled.case.commands)
        if (at := failing_command(compiled.case, attempt)) is not None:
            conclude([scenario_failure(compiled, attempt, at)], tickspec_options)

    return test


def _skip_without_counts(runner: CaseRunner, rule: Rule) -> None:
    results = RunResults(Options())
    probe_footprint(runner, results)
    if rule.id in results.uncheckable:
        pytest.skip(results.caveats[rule.id])
