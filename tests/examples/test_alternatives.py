"""One whole check of each implementation in examples/."""

import shutil
import subprocess

import pytest

from tests.requirements import require_module, require_program, unavailable
from tests.running import ROOT, tickspec

pytestmark = pytest.mark.slow

EXAMPLES = ROOT / "examples"


def assert_fails_only_as_listed(folder, report, *backend):
    listed = folder / "expected-failures.txt"
    run = tickspec(
        "check", "--strict", "--require-all", "--expect", listed, *backend, cwd=folder, report=report
    )
    assert run.status == 0, run.output
    expected = {line.partition("#")[0].strip() for line in listed.read_text().splitlines()} - {""}
    fsm_rules = [rule for rule in run.report["rules"] if rule["id"].startswith("fsm.")]
    assert {rule["id"] for rule in fsm_rules if rule["status"] != "passed"} == expected


def test_javascript_passes_every_rule(tmp_path):
    options = ["--strict", "--require-all", "--", require_program("node"), "adapter.js"]
    run = tickspec("check", *options, cwd=EXAMPLES / "javascript", report=tmp_path / "report.json")
    assert run.status == 0, run.output
    assert {rule["status"] for rule in run.report["rules"]} == {"passed"}


def test_lua_passes_every_rule(tmp_path):
    options = ["--strict", "--require-all", "--effort", "quick"]
    adapter = [require_program("lua5.4"), EXAMPLES / "lua/adapter.lua"]
    run = tickspec("check", *options, "--", *adapter, report=tmp_path / "report.json")
    assert run.status == 0, run.output


def test_transitions_differs_where_its_file_says(tmp_path):
    require_module("transitions")
    assert_fails_only_as_listed(EXAMPLES / "transitions", tmp_path / "report.json", "adapter:backend")


def test_xstate_differs_where_its_file_says(tmp_path):
    node, npm = require_program("node"), require_program("npm")
    # A copy with the same layout, so that npm leaves nothing in the checkout.
    for part in ("examples/xstate", "conformance/tickspec/starters/node"):
        shutil.copytree(ROOT / part, tmp_path / part, ignore=shutil.ignore_patterns("node_modules"))
    folder = tmp_path / "examples/xstate"
    install = [npm, "install", "--no-audit", "--no-fund", "--prefer-offline", "--fetch-retries=0"]
    done = subprocess.run(install, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        unavailable(f"npm could not install xstate: {done.stderr}")
    assert_fails_only_as_listed(folder, tmp_path / "report.json", "--", node, "adapter.js")
