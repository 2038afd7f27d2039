import re
import runpy

import tickstate
import tickstate.fsm
from tests.library.guide import GUIDE, guide_code
from tests.requirements import require_module


def test_the_guide_s_code_runs_and_its_assertions_hold(registry, tmp_path):
    esper = require_module("esper")
    require_module("tcod.ecs")
    (program := tmp_path / "guide.py").write_text(guide_code(), "utf-8")
    try:
        runpy.run_path(str(program), run_name="guide")
    finally:
        esper.clear_database()
    assert {"LevelId", "Weather"} <= registry.by_name.keys()


def test_the_guide_mentions_every_public_name():
    words = set(re.findall(r"\w+", GUIDE.read_text("utf-8")))
    assert {*tickstate.__all__, *tickstate.fsm.__all__} - words == set()
