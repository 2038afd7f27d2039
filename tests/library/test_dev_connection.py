"""Clients and games that misbehave. Every socket here is one that the test itself opened."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from unittest.mock import Mock

import psutil
import pytest

from tests.library.live import GENEROUS_SECONDS, error_of
from tickstate import World, create_app
from tickstate.dev import listener, server
from tickstate.dev.address import FILE_NAME, Address, look_up, publish
from tickstate.dev.client import ask
from tickstate.dev.wire import LOOPBACK, MAX_REQUEST_BYTES, encode

MARK = "world.spawn(ran=1)"


def connect(game):
    return socket.create_connection((LOOPBACK, look_up(game.root).port), GENEROUS_SECONDS)


def send(game, line, key=None):
    with connect(game) as connection, connection.makefile("rb") as stream:
        connection.sendall(f"{key or look_up(game.root).key}\n".encode() + line)
        return json.loads(stream.readline())


def marking_request(game):
    return encode({"deadline": time.time() + GENEROUS_SECONDS, "code": MARK, "revision": game.revision})


def is_hung_up(connection):
    with suppress(ConnectionError):
        return connection.recv(1) == b""
    return True


def test_it_listens_only_on_this_machine(game):
    port = look_up(game.root).port
    connections = psutil.Process().net_connections()
    assert {each.laddr.ip for each in connections if each.laddr.port == port} == {"127.0.0.1"}


@pytest.mark.skipif(os.name != "posix", reason="elsewhere the folder's permissions apply")
def test_only_the_owner_can_read_the_key(game):
    assert (game.root / FILE_NAME).stat().st_mode & 0o777 == 0o600


def test_a_wrong_key_runs_nothing(game):
    reply = game.running(send, game, marking_request(game), key="0" * 64)
    assert error_of(reply).startswith("unauthorised")
    assert game.app.world.query("ran") == []
    assert game.running(send, game, marking_request(game))["ok"]
    assert len(game.app.world.query("ran")) == 1


@pytest.mark.parametrize(
    ("line", "code"),
    [
        pytest.param(b"\xff\n", "bad-request", id="not text"),
        pytest.param(b'{"deadline": "soon", "code": null, "revision": null}\n', "bad-request", id="shape"),
        pytest.param(b'{"deadline": NaN, "code": null, "revision": null}\n', "bad-request", id="no time"),
        pytest.param(b"[" * 200_000 + b"\n", "bad-request", id="deep"),
        pytest.param(b" " * (MAX_REQUEST_BYTES + 1), "too-large", id="long"),
    ],
)
def test_a_bad_request_is_refused_without_a_frame(game, line, code):
    assert error_of(send(game, line)).startswith(code)
    assert game.status()["ok"]


def test_the_client_does_not_send_too_much(game):
    assert error_of(game.evaluate("#" * MAX_REQUEST_BYTES)).startswith("too-large")


def test_silent_clients_hold_up_nothing_and_the_oldest_makes_room(game, monkeypatch):
    monkeypatch.setattr(listener, "PATIENCE_SECONDS", 10 * GENEROUS_SECONDS)
    with ExitStack() as stack:
        silent = [stack.enter_context(connect(game)) for _ in range(listener.MAX_STRANGERS)]
        assert game.status()["ok"]
        assert is_hung_up(silent[0])


def test_200_clients_at_once_are_all_answered_and_each_one_s_code_runs_once(game):
    together = threading.Barrier(200)

    def client(_):
        together.wait()
        return ask(game.root, code=MARK, revision=game.revision, timeout=GENEROUS_SECONDS)

    with ThreadPoolExecutor(200) as crowd:
        replies = game.running(lambda: list(crowd.map(client, range(200))))
    assert [reply for reply in replies if not reply["ok"]] == []
    assert len(game.app.world.query("ran")) == 200


def test_a_client_that_is_hung_up_on_tries_again(tmp_path):
    with socket.create_server((LOOPBACK, 0)) as crowded, ThreadPoolExecutor(1) as outside:
        crowded.settimeout(5)
        publish(tmp_path, Address(crowded.getsockname()[1], "key"))
        reply = outside.submit(ask, tmp_path, timeout=GENEROUS_SECONDS)
        crowded.accept()[0].close()
        for answer in b"", b'{"ok": true, "value": 1}\n':
            with crowded.accept()[0] as connection, connection.makefile("rb") as stream:
                assert (stream.readline(), stream.readline()[:1]) == (b"key\n", b"{")
                connection.sendall(answer)
        assert reply.result() == {"ok": True, "value": 1}


@pytest.mark.parametrize(
    ("error", "code"), [(ConnectionResetError(), "busy"), (OSError(24, "Too many open files"), "unreachable")]
)
def test_a_game_that_runs_is_not_called_dead(game, monkeypatch, error, code):
    monkeypatch.setattr(socket, "create_connection", Mock(side_effect=error))
    assert error_of(ask(game.root, timeout=0.1)).startswith(code)


def test_a_request_that_frames_had_no_time_for_is_told_that_the_game_is_busy(game, monkeypatch):
    monkeypatch.setattr(server, "SECONDS_PER_FRAME", 0)
    assert error_of(game.evaluate(MARK, timeout=1)).startswith("busy")
    assert game.app.world.query("ran") == []


def test_a_game_that_steps_only_its_world_gets_a_hint(game, monkeypatch):
    monkeypatch.setattr(game.app, "update", game.app.world.update)
    assert "call `app.update` in place of `app.world.update`" in error_of(game.evaluate(MARK, timeout=0.1))


def test_a_slow_client_is_hung_up_on(game, monkeypatch):
    monkeypatch.setattr(listener, "PATIENCE_SECONDS", 0.05)
    with connect(game) as slow:
        slow.sendall(f"{look_up(game.root).key}\n{{".encode())
        assert game.running(is_hung_up, slow)


def test_a_client_that_never_reads_its_reply_holds_up_nothing(game):
    with connect(game) as deaf:
        request = marking_request(game).replace(MARK.encode(), f"{MARK}; return 'x' * 20_000_000".encode())
        deaf.sendall(f"{look_up(game.root).key}\n".encode() + request)
        while not game.app.world.query("ran"):
            assert game.status()["ok"]
        assert game.status()["ok"]
        game.app.dispose()


def test_a_request_to_a_paused_game_never_runs(game):
    assert error_of(ask(game.root, code=MARK, revision=game.revision, timeout=0.2)).startswith("paused")
    assert game.status()["ok"]
    assert game.app.world.query("ran") == []


def test_nor_does_one_whose_deadline_passed_while_the_whole_process_was_stopped(game, monkeypatch):
    # The listener takes the request at the true time, and the game's thread finds it a day late.
    game_thread = threading.current_thread()

    class Clock:
        monotonic = time.monotonic

        def time():
            return time.time() + 86_400 * (threading.current_thread() is game_thread)

    monkeypatch.setattr(server, "time", Clock)
    assert error_of(game.evaluate(MARK)).startswith("paused")
    assert game.app.world.query("ran") == []


def test_code_that_outlasts_the_timeout_is_reported_as_running(game):
    game.app.world.insert_resource("answered", answered := Future())
    code = 'world.get_resource("answered").result()'
    game.running(lambda: answered.set_result(ask(game.root, code=code, revision=game.revision, timeout=1)))
    assert error_of(answered.result()).startswith("still-running")
    assert game.status()["ok"]


def test_disposal_hangs_up_and_leaves_no_file_or_thread(game):
    with connect(game) as waiting:
        game.status()
        game.app.dispose()
        assert is_hung_up(waiting)
    assert list(game.root.iterdir()) == game.app.on_frame_start == []
    assert "tickstate.dev" not in [thread.name for thread in threading.enumerate()]
    assert error_of(ask(game.root)).startswith("no-game: No game is running")


def test_code_may_dispose_of_the_app(game):
    assert error_of(game.evaluate("app.dispose()")).startswith("dead-game")
    assert list(game.root.iterdir()) == []


def test_a_file_left_by_a_dead_game(tmp_path):
    code = "import os, sys, tickstate; tickstate.create_app(dev_root=sys.argv[1]); os._exit(0)"
    subprocess.run([sys.executable, "-c", code, tmp_path], check=True)
    with socket.socket() as holder:  # Keeps any other program from the port, and does not listen.
        holder.bind((LOOPBACK, look_up(tmp_path).port))
        assert error_of(ask(tmp_path)).startswith("dead-game")


@pytest.mark.parametrize("greeting", [b"Hello\n", b"[]\n", b'{"ok": false}\n'])
def test_a_port_that_another_program_has_taken(tmp_path, greeting):
    with socket.create_server((LOOPBACK, 0)) as other, ThreadPoolExecutor(1) as outside:
        publish(tmp_path, Address(other.getsockname()[1], "key"))
        reply = outside.submit(ask, tmp_path, timeout=GENEROUS_SECONDS)
        with other.accept()[0] as connection:
            connection.sendall(greeting)
            assert error_of(reply.result()).startswith("dead-game")


def test_a_process_that_is_stopped(tmp_path):
    with socket.create_server((LOOPBACK, 0)) as stopped:
        publish(tmp_path, Address(stopped.getsockname()[1], "key"))
        assert error_of(ask(tmp_path, timeout=0.01)).startswith("paused: The game's process does not answer")


@pytest.mark.parametrize("content", ["", "[]", '{"port": 70000, "key": "key"}'])
def test_a_damaged_file(tmp_path, content):
    (tmp_path / FILE_NAME).write_text(content)
    assert "is damaged" in error_of(ask(tmp_path))


def test_a_root_that_cannot_hold_the_file_leaves_nothing_open(tmp_path):
    world, threads = World(), threading.active_count()
    with pytest.raises(NotADirectoryError, match="must be a folder that exists"):
        create_app(world, dev_root=tmp_path / "missing")
    (tmp_path / FILE_NAME).mkdir()
    with pytest.raises(OSError, match=FILE_NAME):
        create_app(world, dev_root=tmp_path)
    assert (world.system_names, threading.active_count(), len(list(tmp_path.iterdir()))) == ((), threads, 1)
    assert "Cannot read" in error_of(ask(tmp_path))
