"""What `status` and `eval` say about a running app."""

import json
import os
import runpy
import subprocess
import sys
import threading
from enum import Enum

import pytest

from tests.library.live import GENEROUS_SECONDS, LiveGame, error_of
from tickstate import define_state, despawn_on_enter, despawn_on_exit, set_next_state, set_next_state_force
from tickstate.dev.cli import main


@pytest.fixture
def busy_game(game, level):
    """In "play" with scoped entities, and at the start of every frame a request is pending."""
    world = game.app.world
    set_next_state(world, level, "play")
    game.app.update()
    for scope, variant in (despawn_on_exit, "play"), (despawn_on_exit, "play"), (despawn_on_enter, "over"):
        scope(world, world.spawn(), level, variant)
    music = define_state("Music\x1b", ["on"])
    world.add_system("loop", lambda world: set_next_state_force(world, music, "on"), after="transitionStates")
    game.app.update()
    return game


def run_cli(game, capsys, *arguments):
    status = game.running(main, [*arguments, "--root", str(game.root), "--timeout", str(GENEROUS_SECONDS)])
    return status, *capsys.readouterr()


def test_status_as_json(busy_game, capsys):
    frames_before = busy_game.app.frame
    exit_status, out, _ = run_cli(busy_game, capsys, "status", "--json")
    status = json.loads(out)
    assert (exit_status, status["ok"], status["revision"]) == (0, True, busy_game.revision)
    assert frames_before <= status["frame"] < busy_game.app.frame
    assert status["states"]["Level"] == {
        "current": "play",
        "previous": "menu",
        "pending": None,
        "scoped": {"exit": {"play": 2}, "enter": {"over": 1}},
    }
    assert status["states"]["Music\x1b"]["pending"] == {"variant": "on", "force": True}


def test_status_for_a_person(busy_game, capsys):
    heading, *lines = run_cli(busy_game, capsys, "status")[1].splitlines()
    assert heading.startswith(f"revision {busy_game.revision}, frame ")
    assert lines == [
        "Level: play (previous: menu)",
        "  2 to despawn on exit: play",
        "  1 to despawn on enter: over",
        r"Music\x1b: on (previous: on, pending: on, forced)",
    ]


def test_status_escapes_what_the_output_s_encoding_lacks(game):
    define_state("Écran", ["森"])
    command = [sys.executable, "-m", "tickstate.dev", "status", "--root", game.root, "--timeout", "60"]
    output = game.running(subprocess.check_output, command, env={**os.environ, "PYTHONIOENCODING": "cp1252"})
    assert r"Écran: \u68ee (previous: \u68ee)" in output.decode("cp1252")


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ('state.get_state("Level")', "menu"),
        ("hp = 2\n[hp * 3]  # A comment.\n", [6]),
        ("return 1\n2", 1),
        ("hp = 2", None),
        ("{1}", "{1}"),
    ],
)
def test_a_last_expression_is_the_value(game, code, value):
    assert game.evaluate(code) == {"ok": True, "value": value}


def test_eval_for_a_person(game, capsys):
    command = "eval", "--revision", game.revision, "--code"
    assert run_cli(game, capsys, *command, 'return state.get_state("Level")') == (0, '"menu"\n', "")
    failure = (1, "", "code-raised: Line 1 raised ValueError: \\x07\n")
    assert run_cli(game, capsys, *command, "raise ValueError(chr(7))") == failure


@pytest.mark.parametrize("seconds", ["0", "nan", "1e99", "soon"])
def test_a_bad_timeout_is_wrong_usage(seconds, capsys, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["dev", "status", "--timeout", seconds])
    with pytest.raises(SystemExit, match="2"):
        runpy.run_module("tickstate.dev")
    assert "give seconds" in capsys.readouterr().err


def test_code_runs_in_the_real_world_on_the_game_s_thread_before_the_systems(game):
    code = """
import threading
world.add_system("first", lambda world: world.insert_resource("ran", world.get_resource("ran") or app.frame))
return [threading.get_ident(), app.frame, '''two
lines''']
"""
    thread, frame, text = game.evaluate(code)["value"]
    assert (thread, frame + 1, text) == (
        threading.get_ident(),
        game.app.world.get_resource("ran"),
        "two\nlines",
    )


def test_states_go_by_name_for_an_enum_too(game):
    define_state("Weather", Enum("Weather", ["sun", "rain"]))
    read = 'return [state.get_previous_state("Weather"), state.get_state("Weather")]'
    assert game.evaluate('state.set_next_state("Weather", "rain")') == {"ok": True, "value": None}
    assert game.evaluate(read)["value"] == ["sun", "rain"]
    game.evaluate('state.set_next_state_force("Weather", "rain")')
    assert game.evaluate(read)["value"] == ["rain", "rain"]


@pytest.mark.parametrize(
    ("code", "start", "words"),
    [
        ("pass\n1 / 0", "code-raised: Line 2 raised ZeroDivisionError", ""),
        ("return (", "code-raised", "SyntaxError"),
        ("raise SystemExit(3)", "code-raised", "SystemExit: 3"),
        ("raise KeyboardInterrupt", "code-raised", "KeyboardInterrupt"),
        ("class Mute(Exception): __str__ = None\nraise Mute", "code-raised", "Mute"),
        ('state.get_state("Levle")', "code-raised", "Did you mean 'Level'?"),
        ('state.get_state("zzz")', "code-raised", "The states are ['Level']"),
        ('state.set_next_state("Level", "paly")', "code-raised", "Did you mean 'play'?"),
        ("return world", "not-json", "World"),
        ("return float('nan')", "not-json", ""),
        ("loop = []; loop.append(loop); return loop", "not-json", ""),
    ],
)
def test_bad_code_gets_an_error_and_the_game_goes_on(game, code, start, words):
    error = error_of(game.evaluate(code))
    assert error.startswith(start)
    assert words in error
    assert game.evaluate("") == {"ok": True, "value": None}


def test_an_app_without_its_state_plugin_still_answers(game):
    game.app.state_fiber.dispose()
    assert game.status()["states"] == {}
    assert "has been disposed of" in error_of(game.evaluate('state.get_state("Level")'))


def test_a_new_app_refuses_the_old_revision_and_outlives_the_old_app(game):
    successor = LiveGame(game.root)
    with successor.app:
        game.app.dispose()
        assert successor.evaluate("return 1")["value"] == 1
        successor.revision = game.revision
        assert error_of(successor.evaluate("world.spawn(ran=1)")).startswith("stale-revision")
        assert successor.app.world.query("ran") == []
