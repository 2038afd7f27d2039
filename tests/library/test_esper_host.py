"""What is particular to esper. `tickspec check esper` holds the rules."""

import pytest

from tests.requirements import require_module
from tickstate import (
    ComponentAlreadyPresentError,
    DeadEntityError,
    add_on_enter,
    create_app,
    despawn_on_exit,
    set_next_state,
)

esper = require_module("esper")
EsperHost = require_module("tickstate.hosts.esper").EsperHost
MARKER = "__scopedTo__Level"


@pytest.fixture
def app(level):
    """On the current esper world, and about to leave the menu."""
    outer = esper.current_world
    esper.switch_world("game")
    app = create_app(EsperHost())
    set_next_state(app.world, level, "play")
    yield app
    esper.switch_world(outer)
    for name in {"game", "other"}.intersection(esper.list_worlds()):
        esper.delete_world(name)


@pytest.fixture
def button(app, level):
    despawn_on_exit(app.world, entity := esper.create_entity("button"), level, "menu")
    return entity


def test_a_scoped_entity_is_gone_from_esper_before_the_callbacks(app, level, button):
    seen, music = [], esper.create_entity("music")
    add_on_enter(level, "play", lambda host: seen.extend(esper.get_component(str)))
    assert app.world.get_component(button, MARKER) == (0, 0)
    app.update()
    assert seen == [(music, "music")]
    assert (app.world.is_alive(button), app.world.is_alive(music)) == (False, True)


def test_an_entity_that_awaits_deletion_is_dead_and_left_to_esper(app, level, button):
    esper.delete_entity(button)
    assert (app.world.query(MARKER), app.world.get_component(button, MARKER)) == ([], None)
    with pytest.raises(DeadEntityError):
        despawn_on_exit(app.world, button, level, "menu")
    app.world.despawn(button)
    app.update()
    esper.process()
    assert list(esper.get_entities()) == []


def test_a_second_scope_does_not_replace_the_first(app, level, button):
    with pytest.raises(ComponentAlreadyPresentError):
        despawn_on_exit(app.world, button, level, "play")
    assert app.world.query(MARKER) == [(button, (0, 0))]


def test_a_number_reused_after_clear_database_has_no_scope(app, button):
    esper.clear_database()
    assert esper.create_entity() == button
    app.update()
    assert esper.entity_exists(button)


def test_a_host_keeps_to_its_world_while_another_is_current(app, level, button):
    esper.switch_world("other")
    namesake, seen = esper.create_entity(), []
    add_on_enter(level, "play", lambda host: (seen.append(esper.current_world), 1 / 0))
    with pytest.raises(ZeroDivisionError):
        app.update()
    assert (seen, esper.current_world, namesake) == (["game"], "other", button)
    assert esper.entity_exists(namesake)
    assert not app.world.is_alive(button)


def test_a_callback_may_switch_worlds(app, level):
    add_on_enter(level, "play", lambda host: esper.switch_world("other"))
    app.update()
    assert esper.current_world == "other"


def test_disposal_leaves_only_the_game_s_components(app, button):
    app.dispose()
    app.world.unregister_component(MARKER)
    assert (esper.components_for_entity(button), app.world.component_names) == (("button",), ())
