"""Mutate tickstate's state layer and FSM with the kit as the only test, and account for each survivor.

python -m tests.mutation.score
"""

import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
CONFIGURATION = """\
[tool.mutmut]
source_paths = ["src"]
only_mutate = ["src/tickstate/state/*", "src/tickstate/fsm/*"]
pytest_add_cli_args_test_selection = ["tests"]
"""
KILLED = ("killed", "timeout", "segfault")


def prepare(folder):
    """mutmut expects the package under `src`, and writes beside it."""
    shutil.copytree(HERE.parent.parent / "reference_impl/tickstate", folder / "src/tickstate")
    (folder / "tests").mkdir()
    shutil.copy(HERE / "kit_as_test.py", folder / "tests/test_kit.py")
    (folder / "pyproject.toml").write_text(CONFIGURATION, encoding="utf-8")


def mutmut(folder, *arguments):
    command = [sys.executable, "-m", "mutmut", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(f"mutmut {arguments[0]} failed:\n{done.stdout[-4000:]}{done.stderr}")
    return done.stdout
