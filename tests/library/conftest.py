import pytest

from tests.library.live import LiveGame
from tickstate import World, define_state, fresh_registry, register_states_plugin


@pytest.fixture
def registry():
    with fresh_registry() as fresh:
        yield fresh


@pytest.fixture
def level(registry):
    return define_state("Level", ["menu", "play", "over"])


@pytest.fixture
def world(registry):
    register_states_plugin(installed := World())
    return installed


@pytest.fixture
def game(tmp_path, level, caplog):
    caplog.set_level("ERROR", logger="asyncio")
    game = LiveGame(tmp_path)
    yield game
    game.app.dispose()
    assert caplog.get_records("call") + caplog.records == [], "asyncio logged an error"
