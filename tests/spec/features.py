"""Small feature files for tests."""

from textwrap import dedent, indent

from tickspec.spec.compiling import compile_scenario
from tickspec.spec.reading import read_scenarios


def feature(steps):
    """The first step is on line 3."""
    return "Feature: Mine\n  Scenario: A try\n" + indent(dedent(steps).strip("\n"), "    ") + "\n"


def compiled_text(text):
    [scenario] = read_scenarios(text, "mine.feature")
    return compile_scenario(scenario)


def compiled(steps):
    return compiled_text(feature(steps))
