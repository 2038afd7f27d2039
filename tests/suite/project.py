"""A user's project in a folder, and a run of pytest in a process of its own."""

import json
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import dedent
from xml.etree import ElementTree

from tests.running import ENVIRONMENT, ROOT

_OUTCOMES = {"failure": "failed", "error": "error", "skipped": "skipped"}


@dataclass
class Result:
    outcome: str
    """passed, failed, skipped, xfailed, or error for a failure outside the test itself."""
    message: str
    scenario: str = ""
    steps: Sequence[tuple[str, str]] = ()
    """The text and status of each step, as `--cucumberjson` has them."""

    @property
    def statuses(self):
        return [status for _, status in self.steps]

    @property
    def stopped_at(self):
        return next((text for text, status in self.steps if status != "passed"), None)


@dataclass
class PytestRun:
    results: dict[str, Result]
    """By the name of the test."""
    output: str

    def outcomes(self):
        return {result.outcome for result in self.results.values()}


def run_pytest(folder, files, *arguments, stdin=""):
    for name, text in files.items():
        (folder / name).write_text(dedent(text), encoding="utf-8")
    options = ["-q", "-ra", "--strict-markers", "-W", "error", "-p", "no:benchmark", "-p", "no:cacheprovider"]
    reports = ["--junitxml=junit.xml", "--cucumberjson=cucumber.json"]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *options, *reports, *arguments],
        cwd=folder,
        env={**ENVIRONMENT, "PYTHONPATH": str(ROOT)},
        input=stdin,
        capture_output=True,
        encoding="utf-8",
    )
    output = done.stdout + done.stderr
    assert done.returncode in (0, 1), output
    scenarios = {
        scenario["id"]: (
            scenario["name"],
            [(each["name"], each["result"]["status"]) for each in scenario["steps"]],
        )
        for feature in json.loads((folder / "cucumber.json").read_bytes())
        for scenario in feature["elements"]
    }
    results = {}
    for test in ElementTree.parse(folder / "junit.xml").iter("testcase"):
        name, problems = test.get("name"), [each for each in test if each.tag in _OUTCOMES]
        outcome, message = "passed", ""
        for each in problems:
            outcome = "xfailed" if each.get("type") == "pytest.xfail" else _OUTCOMES[each.tag]
            message = each.text if each.tag == "failure" else each.get("message")
        results[name] = Result(outcome, message, *scenarios.get(name, ()))
    return PytestRun(results, output)
