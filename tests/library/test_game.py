"""The example game, played through its keyboard without a screen."""

import importlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.requirements import require_module
from tickstate.dev.address import FILE_NAME

pytestmark = pytest.mark.slow
CHECKOUT = Path(__file__).parents[2]


@pytest.fixture
def pygame():
    return require_module("pygame")


@pytest.fixture
def playing(pygame):
    return importlib.import_module("tests.library.player")


@pytest.fixture
def player(playing, pygame):
    player = playing.Player()
    player.press(pygame.K_RETURN)
    return player


def titles(player):
    return [title for title, _ in player.all("banner")]


def test_it_opens_on_the_menu_and_returns_to_it(playing, pygame):
    player = playing.Player()
    assert (player.states, titles(player)) == (("menu", "waiting"), ["Night Shift"])
    player.press(pygame.K_RETURN)
    assert (player.states, titles(player), player.moods) == (("gallery", "playing"), [], ["patrol"] * 2)
    player.press(pygame.K_p)
    player.press(pygame.K_ESCAPE)
    assert (player.states, titles(player)) == (("menu", "waiting"), ["Night Shift"])
    assert player.all("guard") == player.all("gem") == player.all("thief") == []


def test_it_can_be_won(player, pygame):
    player.walk_to(*sorted(player.all("gem")), *player.all("door"))
    assert (player.states, len(player.all("guard"))) == (("vault", "playing"), 3)
    player.press(pygame.K_r)
    player.walk_to(*player.all("gem"), *player.all("door"))
    assert (player.states, titles(player)) == (("escaped", "waiting"), ["You got away"])


def test_the_door_is_shut_while_gems_remain(player):
    [thief], [door] = player.all("thief"), player.all("door")
    player.walk_to(min(player.all("gem")), door)
    assert thief.is_at(door)
    assert player.states == ("gallery", "playing")


def test_a_pause_stops_the_guards_and_their_clocks(player, pygame):
    def guards():
        return [(tuple(guard.position), guard.mind.time_in_state) for guard in player.all("guard")]

    player.press(pygame.K_p)
    stopped = guards()
    player.wait(60)
    assert (guards(), titles(player)) == (stopped, ["Paused"])
    player.press(pygame.K_p)
    assert guards() != stopped
    assert titles(player) == []


def test_a_thief_who_stands_in_sight_is_caught_and_can_retry(player, pygame):
    player.walk_to(min(player.all("gem")), (12, 3))
    player.wait(300)
    assert (player.states, titles(player), len(player.all("gem"))) == (("gallery", "caught"), ["Caught"], 1)
    player.press(pygame.K_r)
    assert (player.states, titles(player), len(player.all("gem"))) == (("gallery", "playing"), [], 2)
    assert player.moods == ["patrol"] * 2


def test_a_guard_who_loses_the_thief_searches_and_then_patrols(player):
    [thief], guard, moods = player.all("thief"), player.all("guard")[0], []
    guard.mind.on_change(lambda source, to, guard: moods.append(to))
    for tile, frames in ((13, 2), 1), ((1, 1), 400):
        thief.position.update(tile)
        thief.bound_for = tile
        player.wait(frames)
    assert moods == ["chase", "search", "patrol"]


def test_the_picture_shows_each_guard_in_the_colour_of_its_mood(playing, pygame):
    drawing = importlib.import_module("examples.game.drawing")
    player = playing.stir_up_the_vault()
    picture = player.picture()
    for guard in player.all("guard"):
        x, y = (int((along + 0.5) * drawing.TILE) for along in guard.position)
        assert picture.get_at((x, y)) == pygame.Color(drawing.MOODS[guard.mind.current])


def test_the_running_game_answers_status_and_eval(pygame, tmp_path):
    def dev(*arguments):
        command = [sys.executable, "-m", "tickstate.dev", *arguments, "--root", tmp_path, "--json"]
        return json.loads(subprocess.run([*command, "--timeout", "60"], capture_output=True).stdout)

    def evaluate(code):
        return dev("eval", "--revision", revision, "--code", code)

    command = [sys.executable, "-m", "examples.game", "--dev-root", tmp_path]
    game = subprocess.Popen(command, cwd=CHECKOUT, env={**os.environ, "SDL_VIDEODRIVER": "dummy"})
    try:
        while game.poll() is None and not (tmp_path / FILE_NAME).exists():
            time.sleep(0.02)
        revision = dev("status")["revision"]
        assert evaluate('return state.get_state("LevelId")') == {"ok": True, "value": "menu"}
        evaluate('state.set_next_state("LevelId", "vault")')
        assert dev("status")["states"]["LevelId"]["scoped"] == {"exit": {"vault": 9}, "enter": {}}
        evaluate("import pygame; pygame.event.post(pygame.Event(pygame.QUIT))")
        assert game.wait(60) == 0
    finally:
        game.kill()
    assert list(tmp_path.iterdir()) == []
