"""The three resources of each token."""

from tickstate import (
    Ok,
    World,
    create_app,
    define_state,
    get_previous_state,
    get_state,
    register_states_plugin,
    set_next_state,
    set_next_state_force,
)


def resources(world, name):
    names = [f"__{kind}__{name}" for kind in ("state", "nextState", "previousState")]
    return [world.get_resource(each) for each in names if world.has_resource(each)]


def test_has_resource_tells_none_from_absent():
    world = World()
    world.insert_resource("target", None)
    assert (world.has_resource("target"), world.has_resource("score")) == (True, False)


def test_the_resources_follow_a_transition(level):
    world = create_app().world
    assert resources(world, "Level") == ["menu", None, "menu"]
    set_next_state_force(world, level, "play")
    assert resources(world, "Level") == ["menu", ("play", True), "menu"]
    world.update()
    assert resources(world, "Level") == ["play", None, "menu"]


def test_a_late_token_gets_its_resources_at_once_in_installed_worlds_only(registry):
    installed, disposed = create_app(), create_app()
    states = disposed.world.get_resource("__states__")
    disposed.dispose()
    define_state("Boss", ["asleep", "awake"])
    assert resources(installed.world, "Boss") == ["asleep", None, "asleep"]
    assert states.world.resource_names == ()


def test_the_resources_are_all_that_a_world_knows_of_a_token(world, level):
    set_next_state(world, level, "play")
    world.update()
    set_next_state(world, level, "over")
    register_states_plugin(other := World())
    for name in level.state_resource, level.next_state_resource, level.previous_state_resource:
        other.insert_resource(name, world.get_resource(name))
    other.update()
    assert (get_previous_state(other, level), get_state(other, level)) == (Ok("play"), Ok("over"))


def test_a_game_s_own_resources_are_left_alone(level):
    world, own = World(), ("States", "State", "NextState", "PreviousState", "Level")
    for name in own:
        world.insert_resource(name, "mine")
    with create_app(world) as app:
        set_next_state(world, level, "play").unwrap()
        app.update()
        assert get_state(world, level) == Ok("play")
    assert {name: world.get_resource(name) for name in world.resource_names} == dict.fromkeys(own, "mine")


def test_no_choice_of_token_names_shares_a_resource(world):
    names = ["A", "s__", "__state__A", "nextState__A", "__states__"]
    for name in names:
        define_state(name, ["on"])
    assert len(world.resource_names) == 1 + 3 * len(names)


def test_a_variant_that_is_false_or_none_is_read_back(world):
    token = define_state("Target", ["hero", "", None])
    for variant in "", None:
        set_next_state(world, token, variant)
        world.update()
        assert get_state(world, token) == Ok(variant)
