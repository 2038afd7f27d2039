"""Each distribution works from each form in which a user may get it. `tox -e install` runs this."""

import json
import os
import shutil
import subprocess
import sys
import venv

import pytest

from tests.library.guide import guide_code
from tests.requirements import require_program
from tests.running import ROOT


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def requirement(form, source, folder):
    if form == "git":
        run("git", "init", "-q", cwd=source)
        run("git", "add", ".", cwd=source)
        author = "-c", "user.name=test", "-c", "user.email=test@example.invalid"
        run("git", *author, "commit", "-qm", "All", cwd=source)
        return f"git+{source.as_uri()}" + (f"#subdirectory={folder}" if folder else "")
    run(sys.executable, "-m", "build", f"--{form}", cwd=source / folder)
    return next((source / folder / "dist").iterdir())


def install(tmp_path, form, folder=""):
    """Gives an empty working folder, and the programs of a new environment that has only this install."""
    require_program("git")
    source, home = tmp_path / "source", tmp_path / "home"
    leftovers = shutil.ignore_patterns(".*", "build", "dist", "node_modules", "*.egg-info", "__pycache__")
    shutil.copytree(ROOT, source, ignore=leftovers)
    home.mkdir()
    venv.create(tmp_path / "venv")
    programs = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")
    pip(programs, "install", "--no-compile", requirement(form, source, folder))
    shutil.rmtree(source, ignore_errors=True)
    return home, programs


def pip(programs, *arguments):
    """This environment's pip, which saves installing one in each new environment."""
    return run(sys.executable, "-m", "pip", "--python", programs.parent, *arguments, cwd=programs)


def versions(programs):
    return {each["name"]: each["version"] for each in json.loads(pip(programs, "list", "--format=json"))}


each_form = pytest.mark.parametrize("form", ["wheel", "sdist", "git"])


@each_form
def test_tickstate_installs_alone(tmp_path, form):
    home, programs = install(tmp_path, form, "reference_impl")
    python = programs / "python"
    version = run(python, "-c", "import tickstate; print(tickstate.__version__)", cwd=home).strip()
    assert versions(programs) == {"tickstate": version}
    [package] = programs.parent.glob("[Ll]ib/**/site-packages/tickstate")
    assert files_in(package) == files_in(ROOT / "reference_impl" / "tickstate")
    assert [path.name for path in package.parent.glob("tick*/licenses/*")] == ["LICENSE"]
    assert "status" in run(python, "-m", "tickstate.dev", "--help", cwd=home)

    if form == "wheel":  # The extras are the same in each form, and the guide's program needs both.
        pip(programs, "install", "--no-compile", "tickstate[esper,tcod]")
        run(python, "-c", guide_code(), cwd=home)


def files_in(package):
    found = (path for path in package.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(package) for path in found}


@each_form
def test_the_commands_work_outside_the_checkout(tmp_path, form):
    home, programs = install(tmp_path, form)
    code = "import tickspec, tickstate; print(tickspec.__version__, tickstate.__version__)"
    assert run(programs / "python", "-c", code, cwd=home).split() == [versions(programs)["tickspec"]] * 2

    tickspec = programs / "tickspec"
    run(tickspec, "check", "--strict", "--require-all", "--effort", "quick", cwd=home)
    assert list(home.iterdir()) == []
    run(tickspec, "spec", "--html", "spec.html", cwd=home)
    assert 'id="pipeline.force"' in (home / "spec.html").read_text(encoding="utf-8")
    for language in ("python", "node", "browser", "lua"):
        run(tickspec, "new", language, language, cwd=home)
        assert any((home / language).iterdir())
    run(tickspec, "export", "cases", cwd=home)
    assert len(list(home.glob("cases/features/*/*.feature"))) == len(list(ROOT.glob("features/*/*.feature")))
