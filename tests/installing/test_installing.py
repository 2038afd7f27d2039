"""The package works from each form in which a user may get it. `tox -e install` runs this."""

import os
import shutil
import subprocess
import sys
import venv

import pytest

from tests.requirements import require_program
from tests.running import ROOT


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def requirement(form, source):
    if form == "git":
        run("git", "init", "-q", cwd=source)
        run("git", "add", ".", cwd=source)
        run(
            "git",
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.invalid",
            "commit",
            "-qm",
            "All",
            cwd=source,
        )
        return f"git+{source.as_uri()}"
    run(sys.executable, "-m", "build", f"--{form}", cwd=source)
    return next((source / "dist").iterdir())


@pytest.mark.parametrize("form", ["wheel", "sdist", "git"])
def test_the_commands_work_outside_the_checkout(tmp_path, form):
    require_program("git")
    source, home = tmp_path / "source", tmp_path / "home"
    leftovers = shutil.ignore_patterns(".*", "build", "dist", "node_modules", "*.egg-info", "__pycache__")
    shutil.copytree(ROOT, source, ignore=leftovers)
    home.mkdir()
    venv.create(tmp_path / "venv", with_pip=True)
    programs = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")
    run(programs / "pip", "install", "-q", "--no-compile", requirement(form, source), cwd=home)
    shutil.rmtree(source, ignore_errors=True)

    tickspec = programs / "tickspec"
    run(tickspec, "check", "--strict", "--require-all", "--effort", "quick", cwd=home)
    assert list(home.iterdir()) == []
    run(tickspec, "spec", "--html", "spec.html", cwd=home)
    assert 'id="pipeline.force"' in (home / "spec.html").read_text(encoding="utf-8")
    for language in ("python", "node"):
        run(tickspec, "new", language, language, cwd=home)
        assert any((home / language).iterdir())
    run(tickspec, "export", "cases", cwd=home)
    assert len(list(home.glob("cases/features/*/*.feature"))) == len(list(ROOT.glob("features/*/*.feature")))
