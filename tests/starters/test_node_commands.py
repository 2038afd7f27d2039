"""What the Node plumbing does that a check of a conforming library does not show."""

import pytest

from tests.starters.node_adapter import outcomes_of, run_adapter

pytestmark = pytest.mark.slow

WORLD = {"op": "world", "world": "w"}
FRAME = {"op": "frame", "world": "w"}
DEFINE = {"op": "define", "state": "Level", "variants": ["menu"]}


def with_calls(calls):
    return f"state: () => ({{ ...blank, {calls} }})"


@pytest.mark.parametrize(
    ("options", "capabilities"),
    [
        (with_calls(""), ["throw", "state"]),
        ("library: 'node:os', " + with_calls("label() {}"), ["reset", "throw", "state", "state.labels"]),
        ("reset() {}, " + with_calls(""), ["reset", "throw", "state"]),
        ("without: ['throw'], " + with_calls("declares: ['state.worlds']"), ["state", "state.worlds"]),
    ],
)
def test_capabilities_follow_from_the_calls(options, capabilities, tmp_path):
    assert outcomes_of(tmp_path, options, [{"op": "hello"}])[0]["value"]["capabilities"] == capabilities


@pytest.mark.parametrize(
    ("calls", "missing"),
    [("spawn: undefined", "calls: spawn."), ("pending() {}", "calls: marker, footprint.")],
)
def test_missing_calls_are_named_at_the_start(calls, missing, tmp_path):
    done = run_adapter(tmp_path, with_calls(calls), [])
    assert done.returncode == 1
    assert missing in done.stderr


def test_an_adapters_mistake_never_counts_as_a_throw(tmp_path):
    read = {"op": "current", "world": "w", "state": "Level"}
    commands = [WORLD, DEFINE, read, {"op": "codes"}, {"op": "constructor"}, {"op": "machine"}]
    outcomes = outcomes_of(tmp_path, with_calls("current: () => 'menu'"), commands)[2:]
    assert [list(outcome) for outcome in outcomes] == [["unsupported"]] * 4
    assert "{ ok: true, value }" in outcomes[0]["unsupported"]


@pytest.mark.parametrize("name", ["__proto__", "constructor", "", "line\u2028break", "é" * 70_000], ids=len)
def test_any_name_is_unbound_until_it_is_bound(name, tmp_path):
    frame = {**FRAME, "world": name}
    before, _, after = outcomes_of(tmp_path, with_calls(""), [frame, {**WORLD, "world": name}, frame])
    assert before["thrown"]["message"] == f'nothing is named "{name}"'
    assert after == {}


@pytest.mark.parametrize(
    "wrapped",
    ["new Error('frame failed', { cause: error })", "new AggregateError([new Error('other'), error])"],
)
def test_a_wrapped_error_keeps_its_tag(wrapped, tmp_path):
    calls = f"""subscribe(token, variant, edge, callback) {{ this.callback = callback; }},
        frame(world) {{ try {{ this.callback(world); }} catch (error) {{ throw {wrapped}; }} }}"""
    hook = {"op": "hook", "hook": "save", "do": [{"op": "throw", "tag": "disk full"}]}
    subscribe = {"op": "subscribe", "state": "Level", "hook": "save", "handle": "h"}
    outcome = outcomes_of(tmp_path, with_calls(calls), [WORLD, DEFINE, hook, subscribe, FRAME])[-1]
    assert outcome == {"thrown": {"tag": "disk full"}, "trace": [{"hook": "save", "world": "w"}]}


@pytest.mark.parametrize(
    ("calls", "thrown"),
    [
        ("frame() { throw null; }", {"message": "null"}),
        ("frame() { const e = new Error('loop'); throw (e.cause = e); }", {"message": "loop"}),
        ("async frame() { throw new Error('later'); }", {"message": "later"}),
        ("frame() { throw 'bad'; }, describeError: (code) => ({ code })", {"code": "bad", "message": "bad"}),
    ],
)
def test_whatever_is_thrown_is_described(calls, thrown, tmp_path):
    described = outcomes_of(tmp_path, with_calls(calls), [WORLD, FRAME])[-1]["thrown"]
    described.pop("where", None)
    assert described == thrown


@pytest.mark.parametrize(
    ("name", "export"),
    [("my (é) 100%/lib.mjs", "export const fail ="), ("my (é) 100%/lib.cjs", "exports.fail =")],
)
@pytest.mark.parametrize("failure", ["null.x", "new URL('no address')"])
def test_an_error_says_where_in_the_library_it_arose(name, export, failure, tmp_path):
    files = {name: f"\n\n{export} () => {failure};"}
    library = (tmp_path / name).as_uri()
    options = f"library: '{library}', state: (lib) => ({{ ...blank, frame: lib.fail }})"
    assert (
        outcomes_of(tmp_path, options, [WORLD, FRAME], files)[-1]["thrown"]["where"] == f"{tmp_path / name}:3"
    )


def test_calls_that_are_left_out_are_declared_and_limits_are_passed_on(tmp_path):
    fsm = "fsm: () => ({ build() {}, start() {}, update() {}, read() {}, go() {} })"
    options = f"limits: {{ states: 48 }}, {fsm}, {with_calls('previous: undefined')}"
    hello, *lacked = outcomes_of(tmp_path, options, [{"op": op} for op in ("hello", "previous", "reread")])
    assert hello["value"]["lacks"] == ["previous", "is", "listen", "snapshot", "reread"]
    assert hello["value"]["limits"] == {"states": 48}
    assert [list(outcome) for outcome in lacked] == [["unsupported"]] * 2


def test_what_json_cannot_hold_becomes_text(tmp_path):
    calls = r"""codes() {
        const loop = { name: 'loop' };
        loop.self = loop;
        return [NaN, -Infinity, 7n, 'a\ud83d', '\ud83d\ude00\x1f', { '\udc00': 1 }, loop, new Date(0)];
    }"""
    assert outcomes_of(tmp_path, with_calls(calls), [{"op": "codes"}])[0]["value"] == [
        *["NaN", "-Infinity", 7, "a\ufffd", "😀\x1f", {"\ufffd": 1}],
        {"name": "loop", "self": "(circular, or nested too deep)"},
        "1970-01-01T00:00:00.000Z",
    ]


def test_an_app_and_its_disposer_are_awaited(tmp_path):
    calls = """done: [], codes() { return this.done; },
        async app() {
            const later = (word) => new Promise(setImmediate).then(() => this.done.push(word));
            await later('made');
            return { world: {}, dispose: () => later('disposed') };
        }"""
    commands = [{"op": "app", "world": "w", "handle": "h"}, {"op": "release", "handle": "h"}, {"op": "codes"}]
    assert outcomes_of(tmp_path, with_calls(calls), commands) == [{}, {}, {"value": ["made", "disposed"]}]
