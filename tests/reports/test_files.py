import os
import threading
from pathlib import Path

import pytest

from tickspec.errors import KitError
from tickspec.reports.files import require_writable, write_whole

both = pytest.mark.parametrize("act", [require_writable, lambda path: write_whole(path, b"new")])
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and named pipes")


def test_asking_leaves_nothing_behind_and_changes_nothing(tmp_path):
    (tmp_path / "old.json").write_bytes(b"old")
    require_writable(tmp_path / "old.json")
    require_writable(tmp_path / "new.json")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"old.json": b"old"}


def test_writing_replaces_the_file_and_leaves_no_other(tmp_path):
    path = tmp_path / "report.json"
    write_whole(path, b"a longer first one")
    write_whole(path, b"new")
    assert path.read_bytes() == b"new"
    assert list(tmp_path.iterdir()) == [path]


@both
def test_a_folder_is_refused(act, tmp_path):
    with pytest.raises(KitError, match="it is a folder"):
        act(tmp_path)


@both
def test_a_missing_folder_is_refused(act, tmp_path):
    with pytest.raises(KitError, match=r"there is no folder .*out"):
        act(tmp_path / "out" / "report.json")


@both
def test_a_name_that_is_too_long_is_refused(act, tmp_path):
    with pytest.raises(KitError, match="Cannot write"):
        act(tmp_path / ("x" * 300))
    assert not list(tmp_path.iterdir())


@both
def test_a_read_only_file_is_refused(act, tmp_path, monkeypatch):
    path = tmp_path / "report.json"
    path.write_bytes(b"old")
    # Permissions do not bind root, who runs the tests in many containers.
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    with pytest.raises(KitError, match="read-only"):
        act(path)
    assert path.read_bytes() == b"old"


@pytest.mark.parametrize(
    ("trouble", "seen"),
    [(OSError(28, "No space left on device"), KitError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_write_that_stops_halfway_keeps_the_old_file(trouble, seen, tmp_path, monkeypatch):
    path = tmp_path / "report.json"
    path.write_bytes(b"old")

    def write_half(self, content):
        self.write_text("ne")
        raise trouble

    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(seen):
        write_whole(path, b"new")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"report.json": b"old"}


@posix_only
def test_a_link_is_written_through(tmp_path):
    link = tmp_path / "latest.json"
    link.symlink_to("real.json")
    write_whole(link, b"new")
    assert link.is_symlink()
    assert (tmp_path / "real.json").read_bytes() == b"new"


@posix_only
def test_a_pipe_is_written_to_and_stays_a_pipe(tmp_path):
    pipe, received = tmp_path / "pipe", []
    os.mkfifo(pipe)
    require_writable(pipe)
    reader = threading.Thread(target=lambda: received.append(pipe.read_bytes()), daemon=True)
    reader.start()
    write_whole(pipe, b"new")
    reader.join(10)
    assert received == [b"new"]
    assert pipe.is_fifo()
