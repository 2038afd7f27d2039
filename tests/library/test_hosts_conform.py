import json
import subprocess
import sys

import pytest

from tests.requirements import require_module


@pytest.mark.slow
@pytest.mark.parametrize(("backend", "library"), [("esper", "esper"), ("tcod", "tcod.ecs")])
def test_every_rule_passes_on_the_host(backend, library, tmp_path):
    require_module(library)
    report = tmp_path / "report.json"
    options = ["--strict", "--require-all", "--effort", "quick", "--json", report]
    run = subprocess.run([sys.executable, "-m", "tickspec", "check", backend, *options], capture_output=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert {rule["status"] for rule in json.loads(report.read_bytes())["rules"]} == {"passed"}
