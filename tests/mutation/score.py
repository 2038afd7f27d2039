"""Mutate tickstate's state layer and FSM with the kit as the only test, and account for each survivor.

python -m tests.mutation.score
"""

import shutil
import subprocess
import sys
import tomllib
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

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
    shutil.copy(HERE / "the_kit.py", folder / "tests/test_kit.py")
    (folder / "pyproject.toml").write_text(CONFIGURATION, encoding="utf-8")


def mutmut(folder, *arguments):
    command = [sys.executable, "-m", "mutmut", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(f"mutmut {arguments[0]} failed:\n{done.stdout[-4000:]}{done.stderr}")
    return done.stdout


def short_name(mutant):
    """`tickstate.fsm.machine.xǁFSMǁgo__mutmut_11` is ("FSM.go", 11)."""
    function, _, number = mutant.rpartition(".")[2].rpartition("__mutmut_")
    return function[2:].replace("ǁ", "."), int(number)


def excuses():
    reasons = tomllib.loads((HERE / "survivors.toml").read_text(encoding="utf-8"))
    return {
        (function, number): reason
        for reason, functions in reasons.items()
        for function, numbers in functions.items()
        for number in numbers
    }


def main():
    excused = excuses()
    with TemporaryDirectory() as name:
        folder = Path(name)
        prepare(folder)
        mutmut(folder, "run")
        results = [line.strip().split(": ") for line in mutmut(folder, "results", "--all=true").splitlines()]
        survivors = {short_name(mutant): mutant for mutant, status in results if status not in KILLED}
        print(f"{len(results) - len(survivors)} of {len(results)} mutants killed. The rest:")
        for reason, count in Counter(excused.get(each, "UNEXPLAINED") for each in survivors).items():
            print(f"{count:4}  {reason}")
        for each in survivors.keys() - excused.keys():
            print(mutmut(folder, "show", survivors[each]))
    for function, number in sorted(excused.keys() - survivors.keys()):
        print(f"{function} {number} did not survive. Take it out of survivors.toml.")
    return int(survivors.keys() != excused.keys())


if __name__ == "__main__":
    sys.exit(main())
