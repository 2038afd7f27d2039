"""Runs the command line as a user does."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
# -P: as for the installed command, a folder named tickspec in the current one is not taken for the package.
TICKSPEC = [sys.executable, "-P", "-m", "tickspec"]
ENVIRONMENT = {**os.environ, "COLUMNS": "2000", "PYTHONUTF8": "1"}


@dataclass
class Run:
    status: int
    output: str
    report: dict | None

    def status_of(self, rule):
        return next(each["status"] for each in self.report["rules"] if each["id"] == rule)

    @property
    def failed(self):
        return [failure["rule"] for failure in self.report["failures"]]


def tickspec(*arguments, cwd=ROOT, report=None, stdin=b"", **variables):
    """With `report`, the command writes its JSON report there, and the result holds it."""
    command, *rest = map(str, arguments)
    done = subprocess.run(
        [*TICKSPEC, command, *(["--json", str(report)] if report else []), *rest],
        cwd=cwd,
        env={**ENVIRONMENT, **variables},
        input=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    output = done.stdout.decode()
    assert "Traceback" not in output, output
    return Run(
        done.returncode, output, json.loads(report.read_bytes()) if report and report.exists() else None
    )
