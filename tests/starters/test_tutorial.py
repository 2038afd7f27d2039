"""Follows docs/validating.md."""

import re
import shlex
import subprocess
import sys

import pytest

from tests.requirements import require_module, require_program
from tests.running import ENVIRONMENT, ROOT, tickspec
from tickspec.starters import write_starter

pytestmark = pytest.mark.slow

BLOCKS = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/validating.md").read_text(encoding="utf-8"), re.S)


def test_every_command_ends_as_the_page_says(tmp_path):
    require_program("node")
    require_module("coverage")
    # The page's own coverage run must not join the one that may be measuring this test.
    environment = {name: value for name, value in ENVIRONMENT.items() if not name.startswith("COVERAGE_")}
    folder, programs = tmp_path, set()
    for language, text in BLOCKS:
        if language != "sh":
            (folder / text.split()[1]).write_text(text, encoding="utf-8")
            continue
        if "tox -e" in text:  # It builds environments, which takes too long here.
            continue
        if text.startswith("tickspec new"):
            folder = tmp_path
        for line in text.splitlines():
            words = shlex.split(line, comments=True)
            if words[0] == "cd":
                folder /= words[1]
                continue
            command = [sys.executable, "-m", *words]
            done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8")
            assert done.returncode == line.endswith("# exit status 1"), (line, done.stdout, done.stderr)
            assert "Traceback" not in done.stderr
            programs.add(words[0])
    assert programs == {"tickspec", "pytest", "coverage"}


def test_the_node_starter_checks_a_real_library_after_two_edits(tmp_path):
    node = require_program("node")
    write_starter("node", tmp_path)
    (tmp_path / "placeholder.mjs").unlink()
    adapter, library = tmp_path / "adapter.js", (ROOT / "examples/javascript/src/index.js").as_uri()
    edited = adapter.read_text().replace("'./placeholder.mjs'", f'"{library}"').replace("// state,", "state,")
    adapter.write_text(edited)
    run = tickspec(
        "check", "--strict", "--effort=quick", "--", node, adapter, report=tmp_path / "report.json"
    )
    assert run.status == 0, run.output
    assert run.status_of("scope.one-marker") == run.status_of("fsm.run-to-completion") == "passed"
