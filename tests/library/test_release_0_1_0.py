"""What was written against the first release, or saved with it, still works."""

import pickle
import pkgutil
from pathlib import Path

from tests.requirements import require_module
from tickstate import create_app, set_next_state, set_next_state_force
from tickstate.state.requests import STATES

RELEASE = Path(__file__).parent / "release_0_1_0"


def saved_registry():
    require_module("tcod.ecs")
    return pickle.loads((RELEASE / "registry.pickle").read_bytes())


def test_a_saved_registry_has_working_scopes(level):
    registry = saved_registry()
    app = create_app(require_module("tickstate.hosts.tcod").TcodHost(registry))
    for variant, left in ("play", {"splash", "hero"}), ("over", {"hero"}):
        set_next_state(app.world, level, variant)
        app.update()
        assert {entity.uid for entity in registry.Q.all_of([str])} == left


def test_a_machine_in_a_saved_registry_ticks():
    mind, heard = saved_registry()["hero"].components["mind", object], []
    mind.on_change(lambda source, to, context: heard.append(to))
    mind.update(None, 1)
    assert heard == ["run"]


def test_the_guide_s_program_runs_unchanged(registry):
    esper = require_module("esper")
    require_module("tcod.ecs")
    try:
        exec((RELEASE / "guide_program.txt").read_text("utf-8"), names := {"__name__": "guide"})
    finally:
        esper.clear_database()
    assert names["changes"] == ["search", "patrol", "dead"]


def test_every_name_is_importable():
    require_module("esper")
    require_module("tcod.ecs")
    names = (RELEASE / "names.txt").read_text("utf-8").split()
    assert "tickstate.state.scopes:ScopedTo" in names
    assert all(pkgutil.resolve_name(name) is not None for name in names)


def test_an_adapter_reads_a_pending_request_as_that_release_s_did(world, level):
    assert world.get_resource(STATES).requests.get(level) is None
    set_next_state_force(world, level, "play")
    assert world.get_resource(STATES).requests.get(level) == ("play", True)
