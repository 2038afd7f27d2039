"""The suite in a user's own project, in a pytest of its own."""

import re
import subprocess
import sys

import pytest

from tests.running import ENVIRONMENT

pytestmark = pytest.mark.processes

HEAD = """\
import sys
import pytest
from tickspec.adapter import Adapter
from tickspec.backends.reference import MachineCalls, WorldCalls, backend
from tickspec.check.report import Options
from tickspec.suite import *

class NeverForces(WorldCalls):
    def request(self, world, token, variant, force):
        return super().request(world, token, variant, False)

class NoCounts(WorldCalls):
    def footprint(self, world):
        return None, None, None

class TellsOfTheStart(MachineCalls):
    def listen(self, machine, listener):
        self.listener = listener
        return super().listen(machine, listener)

    def start(self, machine, context):
        super().start(machine, context)
        self.listener("", machine.current, context)

@pytest.fixture
def tickspec_backend():
"""
OPTIONS = "@pytest.fixture\ndef tickspec_options():\n    return Options({})\n"


@pytest.fixture
def run(tmp_path):
    def run(backend, *arguments, options=None, stdin=""):
        module = f"{HEAD}    return {backend}\n" + (OPTIONS.format(options) if options else "")
        (tmp_path / "test_mine.py").write_text(module, encoding="utf-8")
        command = [sys.executable, "-m", "pytest", "-q", "-ra", "--strict-markers", "-W", "error", *arguments]
        done = subprocess.run(
            [*command, "-p", "no:benchmark"],
            cwd=tmp_path,
            env=ENVIRONMENT,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
        )
        output = done.stdout + done.stderr
        counts = re.findall(r"(\d+) (passed|failed|skipped|xfailed|error|warning)", output.splitlines()[-1])
        return {word: int(count) for count, word in counts}, output

    return run


def test_a_failure_shows_the_rule_and_expected_beside_got_and_opens_the_debugger(run):
    broken = 'Adapter("mine", state=NeverForces())'
    counts, output = run(broken, "-k", "pipeline.force", "--pdb", stdin="continue\n" * 9)
    assert counts == {"failed": 3, "passed": 1}
    assert "pipeline.force (MUST): Force restarts the current variant" in output
    assert (
        'At: Then "goblin" is gone\nexpected:\n  > "goblin" is gone\ngot:\n  > "goblin" is alive\n' in output
    )
    assert "entering PDB" in output


def test_what_a_backend_cannot_do_is_skipped_with_the_reason(run):
    chosen = "fsm.is or plugin.footprint or throw.ends-frame or (generated and fsm)"
    counts, output = run('lambda: Adapter("mine", state=NoCounts(), without=["throw"])', "-k", chosen)
    assert counts == {"skipped": 7}
    for reason in ("does not declare fsm", "does not declare throw", "the host gives none of the counts"):
        assert reason in output


@pytest.mark.parametrize(("options", "outcome"), [(None, "xfailed"), ("strict=True", "failed")])
def test_a_broken_should_fails_only_when_strict(run, options, outcome):
    counts, output = run('Adapter("mine", fsm=TellsOfTheStart())', "-m", "fsm.start-quiet", options=options)
    assert counts == {outcome: 1}
    assert "Starting is no change" in output


def test_a_generated_failure_comes_with_its_scenario(run):
    broken = 'Adapter("mine", state=NeverForces())'
    counts, output = run(broken, "-k", "generated and state-seeded", options='effort="quick"')
    assert counts == {"failed": 1}
    assert "Scenario: The shortest case found against" in output


@pytest.mark.slow
def test_a_program_is_checked_by_several_workers(run):
    counts, _ = run(
        '[sys.executable, "-m", "tickspec", "serve"]',
        "-n",
        "2",
        "-k",
        "scope or fsm-seeded",
        options='effort="quick"',
    )
    assert counts.keys() == {"passed"}
    assert counts["passed"] > 30


@pytest.mark.parametrize(
    ("backend", "outcome", "complaint"),
    [
        ('"node adapter.js"', "error", "or a command as a list"),
        ('[sys.executable, "-c", "exit(\'no engine\')"]', "failed", "adapter's log:\n  | no engine"),
    ],
)
def test_a_backend_that_cannot_be_run_is_explained(run, backend, outcome, complaint):
    counts, output = run(backend, "-k", "error.codes")
    assert counts == {outcome: 1}
    assert complaint in output
    assert "Traceback" not in output


def test_an_import_outside_a_test_module_says_where_it_belongs():
    done = subprocess.run([sys.executable, "-c", "import tickspec.suite"], capture_output=True, text=True)
    assert "Import tickspec.suite in a test module" in done.stderr
