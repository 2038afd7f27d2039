"""The Godot starter, on Godot 3. For Godot 4 there is only gdtoolkit's reading of the same files."""

import shutil
import subprocess
import sys

import pytest

from tests.requirements import require_module, require_program
from tests.starters.engine_adapter import (
    AWKWARD_TEXT,
    FIXTURES,
    HELLO,
    MACHINE,
    READ,
    START,
    ask,
    delete_lines,
    example_in_the_manual,
    outcomes_of,
    reserved_port,
    running,
)
from tests.starters.new_project import NewProject

pytestmark = pytest.mark.slow

CHECK, FSM_ADAPTER, STATE_ADAPTER = (
    f"tickspec/{name}.gd" for name in ("check", "fsm_adapter", "state_adapter")
)
FSM, STATES = "tickspec/placeholder_fsm.gd", "tickspec/placeholder_states.gd"


class GodotProject(NewProject):
    @property
    def program(self):
        return [require_program("godot3-server"), "tickspec/check.tscn"]

    def check(self, *options, **how):
        require_program("godot3-server")
        return super().check(*options, using="godot3-server", **how)

    def outcomes(self, *commands):
        return outcomes_of(self.program, self.folder, commands)

    def drop(self, system):
        delete_lines(self, CHECK, f"adapters.{system} = ")
        for name in {"fsm": (FSM_ADAPTER, FSM), "state": (STATE_ADAPTER, STATES)}[system]:
            (self.folder / name).unlink()

    @property
    def log(self):
        return (self.folder / "log").read_text()


@pytest.fixture
def project(tmp_path):
    return GodotProject("godot", tmp_path)


def test_it_conforms(project):
    project.assert_conforms("--strict", "--require-all")


def test_the_scripts_pass_the_parser_and_linter_for_godot_4(project):
    require_module("gdtoolkit")
    scripts = sorted(project.folder.rglob("*.gd"))
    for tool in ("gdtoolkit.parser", "gdtoolkit.linter"):
        done = subprocess.run([sys.executable, "-m", tool, *scripts], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("file", "old", "new", "rule"),
    [
        (FSM, "\ttime_in_state = 0.0\n", "", "fsm.time-resets"),
        (FSM, 'each.from == "*" or each.from == current', "each.from == current", "fsm.wildcard"),
        (FSM, "has(to):\n\t\treturn ERR_DOES_NOT_EXIST", "has(to):\n\t\treturn OK", "fsm.unknown-target"),
        (STATES, "known.name == state_name", "false", "define.duplicate-name"),
        (STATES, '"input-frame-start-scan"', '"input"', "schedule.anchors"),
        (STATES, '{"error": {"code": "component-already-present"}}', "OK", "scope.one-marker"),
    ],
)
def test_a_planted_fault_is_named(project, file, old, new, rule):
    project.assert_fault_is_named(file, old, new, rule)


def test_a_script_error_that_changes_no_outcome_fails_the_run(project):
    project.replace(FSM, "_listeners.erase(handle)", "_listeners.erase(handle)\n\thandle.no_such_method()")
    run = project.check("--only=scenarios")
    assert run.status != 0
    assert "no_such_method" in run.output


def test_a_script_error_never_counts_as_a_throw(project):
    project.replace(FSM_ADAPTER, "Fsm.new()", "definition.no_such_method()")
    assert "`build` gave null" in project.outcomes(MACHINE)[0]["unsupported"]


def test_the_manuals_example_breaks_no_must_in_an_existing_project(tmp_path):
    (tmp_path / "project.godot").write_text('config_version=4\n[application]\nconfig/name="mine"\n')
    for name in ("brain.gd", "state.gd"):
        shutil.copy(FIXTURES / name, tmp_path)
    project = GodotProject("godot", tmp_path)
    assert "mine" in (tmp_path / "project.godot").read_text()
    project.drop("state")
    (tmp_path / FSM).unlink()
    (tmp_path / FSM_ADAPTER).write_text(example_in_the_manual("gdscript"))
    run = project.check(XDG_DATA_HOME=str(tmp_path / "data"))
    assert run.status == 0, run.output
    assert run.status_of("fsm.on-change") == "passed"


@pytest.mark.parametrize(("dropped", "left"), [("fsm", "state"), ("state", "fsm")])
def test_either_system_can_be_dropped(project, dropped, left):
    project.drop(dropped)
    hello = project.outcomes(HELLO)[0]["value"]
    assert {"state", "fsm", "throw"} & set(hello["capabilities"]) == {left, "throw"}
    assert hello["lacks"] == []


def test_hello_follows_from_the_adapter(project):
    delete_lines(project, FSM_ADAPTER, "func snapshot(", "func is_in(")
    delete_lines(project, STATE_ADAPTER, "func previous(", "func codes(")
    project.replace(FSM_ADAPTER, ', "throw"]', "]")
    project.replace(CHECK, "# limits", 'without = ["reset"]\n\tlimits')
    hello = project.outcomes(HELLO)[0]["value"]
    assert sorted(hello["lacks"]) == ["is", "previous", "reread", "snapshot"]
    assert hello["limits"] == {"states": 48}
    assert {"reset", "throw", "state.codes", "state.labels"} & set(hello["capabilities"]) == {"state.labels"}


def test_missing_calls_are_named_at_the_start(project):
    delete_lines(project, FSM_ADAPTER, "func current(", "func unlisten(")
    run = project.check()
    assert run.status == 2
    assert "Add these calls to the fsm adapter: [current, unlisten]." in run.output


def test_an_adapter_that_does_not_parse_is_named_at_once(project):
    project.replace(FSM_ADAPTER, "func define(given):", "func define(:")
    run = project.check()
    assert run.status != 0
    assert "Parse Error" in run.output
    assert "The fsm adapter did not load." in run.output


def test_text_and_floats_come_back_whole(project):
    machine = {**MACHINE, "initial": AWKWARD_TEXT, "states": [{"name": AWKWARD_TEXT}]}
    update = {**START, "op": "update", "dt": 262143.015625}
    read = project.outcomes(machine, START, update, READ)[-1]
    assert read == {"value": {"current": AWKWARD_TEXT, "time": 262143.015625}}


def test_what_json_cannot_hold_is_replaced(project):
    project.replace(FSM_ADAPTER, "return machine.current", "return Vector2(1, 2)")
    project.replace(FSM_ADAPTER, "return machine.time_in_state", "return NAN")
    assert project.outcomes(MACHINE, READ)[-1] == {"value": {"current": "(1, 2)", "time": "nan"}}


def test_a_case_leaves_no_object_behind(project):
    project.replace(FSM_ADAPTER, "func define(", "func new_context(): return Node.new()\nfunc define(")
    count = "return Performance.get_monitor(Performance.OBJECT_COUNT)"
    project.replace(FSM_ADAPTER, "return machine.time_in_state", count)
    case = [
        {"op": "reset"},
        {"op": "hook", "hook": "h"},
        {"op": "define", "state": "Level", "variants": ["menu"]},
        {"op": "app", "world": "w", "handle": "plugin"},
        {"op": "subscribe", "state": "Level", "variant": "menu", "edge": "exit", "hook": "h", "handle": "c"},
        {**MACHINE, "states": [{"name": "a", "enter": "h"}]},
        START,
        READ,
    ]
    outcomes = project.outcomes(*case * 3)
    assert outcomes[len(case) - 1] == outcomes[-1]
    assert outcomes[-1]["value"]["time"] > 0


def test_in_an_editor_it_waits_for_the_kit_and_dials_again_with_a_clean_slate(project):
    with reserved_port() as (listener, address):
        project.replace(CHECK, "# limits", f'address = "{address}"  # limits')
        with running(project.program, project.folder):
            assert "value" in ask(listener, [MACHINE, READ])[-1]
            assert "thrown" in ask(listener, [READ])[-1]


@pytest.mark.parametrize(("scheme", "message"), [("tcp", "Nothing listens at"), ("ws", "Cannot dial")])
def test_an_address_that_cannot_be_dialled_is_named(project, scheme, message):
    with reserved_port() as (_, address):
        address = address.replace("tcp", scheme)
        with running(project.program, project.folder, TICKSPEC_URL=address) as process:
            assert process.wait(60) != 0
    assert f"{message} {address}." in project.log


def test_each_adapter_is_short(project):
    for name in (FSM_ADAPTER, STATE_ADAPTER):
        assert len((project.folder / name).read_text().splitlines()) <= 60
