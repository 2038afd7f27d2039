import subprocess
import sys

import pytest

from tickstate import Ok, World, create_app, get_state, set_next_state


def test_an_app_runs_the_states_of_its_own_world_or_the_caller_s(level):
    mine = World()
    for app in create_app(), create_app(mine):
        set_next_state(app.world, level, "play")
        app.update(0.25)
        assert (get_state(app.world, level), app.frame, app.world.dt) == (Ok("play"), 1, 0.25)
    assert get_state(mine, level) == Ok("play")


def test_plugins_are_disposed_of_once_and_the_last_first(level):
    undone = []

    def plugin(name):
        return lambda app: lambda: undone.append((name, get_state(app.world, level).ok))

    with create_app(plugins=[plugin("first"), lambda app: None, plugin("second")]) as app:
        app.use(plugin("early")).dispose()
    app.dispose()
    assert undone == [("early", True), ("second", True), ("first", True)]
    assert not get_state(app.world, level).ok


def test_a_plugin_that_fails_leaves_the_caller_s_world_as_it_was():
    world = World()
    with pytest.raises(ZeroDivisionError):
        create_app(world, plugins=[lambda app: 1 / 0])
    assert world.system_names == world.resource_names == ()


def test_without_dev_root_nothing_but_the_standard_library_and_no_networking_is_loaded():
    code = """
import sys
before = set(sys.modules)
import tickstate, tickstate.fsm
tickstate.create_app().update()
print(*set(sys.modules) - before)
"""
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert {name.partition(".")[0] for name in loaded} - sys.stdlib_module_names == {"tickstate"}
    assert not loaded & {"tickstate.dev", "tickstate.hosts", "socket"}
