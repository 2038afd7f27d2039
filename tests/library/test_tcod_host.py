"""What is particular to tcod-ecs. `tickspec check tcod` holds the rules."""

import copy
import pickle

import pytest

from tests.requirements import require_module
from tickstate import (
    ComponentAlreadyPresentError,
    DeadEntityError,
    create_app,
    despawn_on_enter,
    despawn_on_exit,
    set_next_state,
)

Registry = require_module("tcod.ecs").Registry
TcodHost = require_module("tickstate.hosts.tcod").TcodHost
MARKER = "__scopedTo__Level"


@pytest.fixture
def app(level):
    """About to leave the menu."""
    app = create_app(TcodHost(Registry()))
    set_next_state(app.world, level, "play")
    return app


@pytest.fixture
def button(app, level):
    entity = app.world.registry["button"]
    despawn_on_exit(app.world, entity, level, "menu")
    entity.components[str] = "Start"
    return entity


@pytest.mark.parametrize(
    "give",
    [
        lambda entity: entity.components.update({int: 1}),
        lambda entity: entity.tags.add("shiny"),
        lambda entity: entity.relation_tag.update({"in": entity.registry["bag"]}),
        lambda entity: entity.relation_components[int].update({entity.registry["bag"]: 1}),
    ],
)
def test_an_entity_is_alive_while_it_holds_anything(app, level, give):
    give(entity := app.world.registry.new_entity())
    assert app.world.is_alive(entity)
    despawn_on_exit(app.world, entity, level, "menu")
    app.update()
    assert not app.world.is_alive(entity)


def test_a_second_scope_does_not_replace_the_first(app, level, button):
    with pytest.raises(ComponentAlreadyPresentError):
        despawn_on_exit(app.world, button, level, "play")
    assert app.world.query(MARKER) == [(button, (0, 0))]


def test_an_instance_does_not_inherit_a_scope(app, level, button):
    plain, scoped = button.instantiate(), button.instantiate()
    despawn_on_enter(app.world, scoped, level, "over")
    assert app.world.get_component(plain, MARKER) is None
    app.update()
    assert [app.world.is_alive(each) for each in (button, plain, scoped)] == [False, True, True]


def test_a_uid_used_again_has_no_scope(app, button):
    button.clear()
    app.world.registry["button"].components[str] = "Resume"
    app.update()
    assert button.components[str] == "Resume"


def test_an_entity_of_another_registry_is_dead_here_and_untouched(app, level):
    foreign = Registry().new_entity(tags=["shiny"])
    with pytest.raises(DeadEntityError):
        despawn_on_exit(app.world, foreign, level, "menu")
    app.world.despawn(foreign)
    assert (app.world.is_alive(foreign), set(foreign.tags)) == (False, {"shiny"})


def test_a_saved_registry_keeps_its_scopes(app, level, button):
    loaded = create_app(TcodHost(pickle.loads(pickle.dumps(app.world.registry))))
    assert loaded.world.registry["button"].components[str] == "Start"
    set_next_state(loaded.world, level, "play")
    loaded.update()
    assert not loaded.world.registry["button"].components


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda host: pickle.loads(pickle.dumps(host))])
def test_a_copied_host_has_its_own_registry_and_states(app, button, duplicate):
    twin = duplicate(app.world)
    twin.update()
    assert (twin.is_alive(twin.registry["button"]), app.world.is_alive(button)) == (False, True)


def test_disposal_leaves_only_the_game_s_components(app, button):
    assert app.world.component_names == (MARKER,)
    app.dispose()
    assert (dict(button.components), app.world.component_names) == ({str: "Start"}, ())
