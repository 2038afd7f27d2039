import pytest

from tests.requirements import require_program
from tests.running import tickspec
from tickspec.errors import KitError
from tickspec.starters import write_starter

FILES = {"python": ["adapter.py"], "node": ["adapter.js", "placeholder.mjs", "tickspec.mjs"]}


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize("language", FILES)
def test_it_names_each_file_and_marks_what_to_replace(language, tmp_path):
    folder = tmp_path / "new" / "my adapter"
    text = write_starter(language, folder)
    assert names_in(folder) == FILES[language]
    assert all(f"Wrote {folder / name}" in text for name in FILES[language])
    assert "not your code" in text
    assert "REPLACE" in (folder / FILES[language][0]).read_text()


def test_one_existing_file_stops_all_writing(tmp_path):
    (tmp_path / "tickspec.mjs").write_text("mine")
    with pytest.raises(KitError, match=r"overwrite .*tickspec\.mjs"):
        write_starter("node", tmp_path)
    assert names_in(tmp_path) == ["tickspec.mjs"]
    assert (tmp_path / "tickspec.mjs").read_text() == "mine"


@pytest.mark.parametrize("place", ["file", "file/below", "new/" + "x" * 300])
def test_a_folder_that_cannot_be_made_leaves_nothing(place, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(KitError, match=r"Cannot write to .* Choose another folder"):
        write_starter("python", tmp_path / place)
    assert names_in(tmp_path) == ["file"]


def test_a_failure_part_way_takes_back_what_was_written(tmp_path, monkeypatch):
    path_type = type(tmp_path)
    real_open = path_type.open

    def open_until_the_disk_is_full(path, mode="r", *more, **options):
        if path == tmp_path / "new" / "tickspec.mjs":
            raise OSError(28, "No space left on device")
        return real_open(path, mode, *more, **options)

    monkeypatch.setattr(path_type, "open", open_until_the_disk_is_full)
    with pytest.raises(KitError, match="No space left"):
        write_starter("node", tmp_path / "new")
    assert names_in(tmp_path) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "package", "systems"),
    [("python", None, {"state", "fsm"}), ("node", None, {"fsm"}), ("node", '{"type": "module"}', {"fsm"})],
)
def test_the_printed_command_reaches_an_honest_verdict(language, package, systems, tmp_path):
    if language == "node":
        require_program("node")
    if package:
        (tmp_path / "package.json").write_text(package)
    command = next(
        line for line in write_starter(language, tmp_path).splitlines() if "tickspec check" in line
    )
    run = tickspec("check", "--effort=quick", *command.split()[2:], cwd=tmp_path, report=tmp_path / "r.json")
    assert run.status == 0, run.output
    assert "not your code" in run.output.splitlines()[-1]
    assert {"state", "fsm"} & set(run.report["backend"]["capabilities"]) == systems
