import json
import subprocess

import pytest

from tests.requirements import require_program
from tests.running import ROOT, tickspec
from tests.starters.new_project import NewProject
from tickspec.judge import load_expectation, matches

pytestmark = pytest.mark.slow

RUNNER = ROOT / "examples/export_runner"
ADAPTER = ROOT / "conformance/tickspec/starters/node/adapter.js"


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    assert tickspec("export", folder).status == 0
    return folder / "cases.jsonl"


def run_cases(cases, adapter):
    node = require_program("node")
    command = [node, RUNNER / "run.mjs", cases, node, adapter]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def changed_starter(folder, file, old, new):
    NewProject("node", folder).replace(file, old, new)
    return folder / "adapter.js"


def test_the_node_starter_passes_every_case(cases):
    done = run_cases(cases, ADAPTER)
    total = cases.read_bytes().count(b"\n")
    assert (done.returncode, done.stdout) == (0, f"{total} passed, 0 failed, 0 not run\n")


def test_a_library_that_ignores_force_fails(cases, tmp_path):
    done = run_cases(cases, changed_starter(tmp_path, "placeholder/states.mjs", " || next.force", ""))
    assert done.returncode == 1
    assert "FAILED (MUST)" in done.stdout


def test_it_needs_no_reset_and_skips_what_is_not_declared(tmp_path):
    adapter = changed_starter(tmp_path, "adapter.js", "serve({", "serve({ without: ['reset', 'throw'],")
    define = {"op": "define", "state": "Level", "variants": ["menu"]}
    case = {"format": 1, "needs": ["state"], "commands": [define], "expected": [{}]}
    (tmp_path / "calls.mjs").write_text((tmp_path / "calls.mjs").read_text().replace("previous:", "unused:"))
    lacked = {**case, "commands": [{"op": "hook", "hook": "h", "do": [{"op": "previous"}]}]}
    lines = [json.dumps(each) + "\n" for each in (case, case, {**case, "needs": ["throw"]}, lacked)]
    (tmp_path / "cases.jsonl").write_text("".join(lines))
    assert run_cases(tmp_path / "cases.jsonl", adapter).stdout == "2 passed, 0 failed, 2 not run\n"


def test_an_adapter_that_does_not_answer_gets_no_verdict(cases, tmp_path):
    (tmp_path / "silent.js").touch()
    done = run_cases(cases, tmp_path / "silent.js")
    assert (done.returncode, done.stdout) == (2, "")
    assert "stopped answering" in done.stderr


A, B, C = ({"hook": name} for name in "abc")
EARLIER = [{"value": "x"}, {"value": {"n": 1}}]
VALUES = [
    None,
    [],
    {},
    {"n": None},
    {"n": 1},
    {"n": 1, "m": 2},
    "",
    "x",
    "y",
    0,
    1,
    *[4096.015625, 4096.0156, 4096.016, 1e39, 2e39],
    True,
    False,
    [1, 2],
    [2, 1],
]
TRACES = [[], [A], [A, B], [B, A], [A, A], [A, {}, B], [B, A, {}], [A, B, C], [A, {"thrown": {}}, B]]
OUTCOMES = [
    *({"value": value} for value in VALUES),
    *({"trace": trace} for trace in TRACES),
    *({key: {"code": "x"}} for key in ("error", "thrown")),
    {"unsupported": "x"},
    [],
    None,
]
VALUE_MATCHERS = [
    *({"$any": kind} for kind in ("thing", "text", "object")),
    *({"$same_as": index} for index in (0, 1)),
    {"$differs_from": [0]},
    {"$one_of": [0, "y"]},
    [{"$any_order": [[1], [2]]}],
]
TRACE_MATCHERS = [
    {"$any": "thing"},
    {"$one_of": [[A], [B, A]]},
    *([{form: runs}] for form in ("$any_order", "$some_of") for runs in ([[A, {}], [B]], [[A], [A]])),
    [{"$some_of": [[A], [B]]}, B],
    [{"$one_of": [A, B]}, {"$any": "thing"}],
]
EXPECTATIONS = [
    *({"value": value} for value in VALUES + VALUE_MATCHERS),
    *({"trace": trace} for trace in TRACES + TRACE_MATCHERS),
    *({"thrown": error} for error in ({}, {"code": "y"}, {"$any": "thing"})),
    {"$one_of": [{}, {"error": {"code": "x"}}]},
    {"$any": "thing"},
]


def test_its_judge_agrees_with_the_kits_on_every_form():
    pairs = [(expected, got) for expected in EXPECTATIONS for got in OUTCOMES]
    script = f"""
        import {{ readFileSync }} from 'node:fs';
        import {{ meets }} from {json.dumps((RUNNER / "judge.mjs").as_uri())};
        const [pairs, earlier] = [JSON.parse(readFileSync(0)), {json.dumps(EARLIER)}];
        console.log(JSON.stringify(pairs.map(([expected, got]) => meets(expected, got, earlier))));
    """
    command = [require_program("node"), "--input-type=module", "--eval", script]
    verdicts = json.loads(subprocess.check_output(command, input=json.dumps(pairs).encode()))
    judged = zip(pairs, verdicts, strict=True)
    assert [pair for pair, met in judged if met != matches(load_expectation(pair[0]), pair[1], EARLIER)] == []
