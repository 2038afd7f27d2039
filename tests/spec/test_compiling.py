import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.spec.features import compiled
from tickspec.errors import KitError
from tickspec.judge import ANYTHING, AnyOrder, DiffersFrom, OneOf, SameAs, SomeOf
from tickspec.spec.catalogue import load_rules
from tickspec.spec.compiling import compile_scenario
from tickspec.spec.document import Scenario, Step

LEVEL = 'Given a state "Level" with the variants "menu", "play"\n'
MACHINE = 'Given a machine with the states "idle", "run"\n'
CALLS = (
    LEVEL
    + 'And a callback "f" on exiting "menu" that reads "Level"\nWhen a frame runs\nThen the calls are:\n'
)


def calls(*lines):
    return CALLS + "\n".join(['"""', *lines, '"""'])


def test_a_scenario_becomes_commands_and_expectations():
    each = compiled(
        LEVEL + 'And a callback "save" on exiting "menu" that throws "disk full"\n'
        'When "play" is requested\nAnd a frame runs\n'
        'Then "Level" is "play"\nAnd the frame fails with "disk full"\nAnd only "save" is called'
    )
    world, edge = {"world": "world 1"}, {"state": "Level", "variant": "menu", "edge": "exit"}
    assert list(zip(each.case.commands, each.case.expected, strict=True)) == [
        ({"op": "define", "state": "Level", "variants": ["menu", "play"]}, {}),
        ({"op": "hook", "hook": "save", "do": [{"op": "throw", "tag": "disk full"}]}, {}),
        ({"op": "subscribe", **edge, "hook": "save", "handle": "save"}, {}),
        ({"op": "world", **world}, {}),
        ({"op": "install", **world, "handle": "plugin 1"}, {}),
        ({"op": "request", **world, "state": "Level", "variant": "play"}, {}),
        ({"op": "frame", **world}, {"thrown": {"tag": "disk full"}, "trace": [{"hook": "save"}]}),
        ({"op": "current", **world, "state": "Level"}, {"value": "play"}),
    ]
    assert [planned.step.line for planned in each.plan] == [3, 4, 4, 5, 5, 5, 6, 7]
    assert each.needs == {"state", "throw"}


THROWS = {"thrown": {"tag": "x"}}
CALLED = {"trace": [{"hook": "f"}]}


@pytest.mark.parametrize(
    ("claims", "outcomes", "wrong"),
    [
        (['it throws "x"', 'only "f" is called'], [THROWS | CALLED, {"value": "menu"}], None),
        (['it throws "x"', 'only "f" is called'], [THROWS, {"value": "menu"}], (5, 'only "f" is called')),
        (['it throws "x"', 'only "f" is called'], [CALLED, {"value": "menu"}], (5, 'it throws "x"')),
        (['it throws "x"'], [{}, {"value": "play"}], (6, '"Level" is "menu"')),
        (['only "f" is called'], [THROWS | CALLED, {"value": "play"}], (5, "a frame runs")),
        (['it throws "x"'], [], (5, "a frame runs")),
        (['it throws "x"'], [THROWS], (6, '"Level" is "menu"')),
    ],
)
def test_the_first_step_that_is_wrong_is_named(claims, outcomes, wrong):
    steps = ['And a callback "f" on exiting "menu"', "When a frame runs", 'Then "Level" is "menu"']
    each = compiled(LEVEL + "\n".join([*steps, *(f"And {claim}" for claim in claims)]))
    found = each.first_failure([{}] * 5 + outcomes)
    assert (found and (found[0], found[1].text)) == wrong


def test_the_world_that_a_fact_makes_is_not_what_a_claim_is_about():
    each = compiled(LEVEL + LEVEL + 'Then "Level" is "menu"\nAnd it throws an error')
    assert each.case.expected == [{}, {"thrown": {}}, {}, {}, {"value": "menu"}]


def test_hooks_and_guards_become_part_of_their_machine():
    case = compiled(
        MACHINE + 'And a hook "walk" on updating "idle" that returns "run" once\n'
        'And a guard "go" from "*" to "run" that passes\n'
        "When the machine is updated by 0.25, 2 times\n"
        'Then the machine is in "run" at time 0 or 0.25'
    ).case
    assert case.commands[:3] == [
        {"op": "hook", "hook": "walk", "returns": "run", "once": True},
        {"op": "hook", "hook": "go", "returns": True},
        {
            "op": "machine",
            "machine": "machine 1",
            "initial": "idle",
            "states": [{"name": "idle", "update": "walk"}, {"name": "run"}],
            "transitions": [{"from": "*", "to": "run", "when": "go"}],
        },
    ]
    assert case.commands[3:5] == [{"op": "update", "machine": "machine 1", "context": "hero", "dt": 0.25}] * 2
    assert case.expected[3:] == [
        {"trace": ANYTHING},
        {"trace": ANYTHING},
        {"value": {"current": "run", "time": OneOf([0, 0.25])}},
    ]


def test_a_claim_is_about_every_frame_of_its_step():
    assert (
        compiled("When a frame runs 3 times\nThen nothing is called").case.expected[2:] == [{"trace": []}] * 3
    )


def test_a_call_on_one_line_allows_for_a_script_that_is_used_up():
    case = compiled(
        LEVEL + 'And a callback "a" on exiting "menu" that requests "menu" once\n'
        'And a callback "b" on exiting "menu" that reads "Level", then throws "x, then y", '
        'then reads "Level"\n'
        'When a frame runs\nThen the calls are "a", "b" in any order'
    ).case
    assert case.expected[-1] == {"trace": [AnyOrder([[{"hook": "a"}, SomeOf([[{}]])], [{"hook": "b"}, {}]])]}


def test_groups_of_calls_nest():
    lines = ["in any order:", "- perhaps, in any order:", '- "f" is called', "after those:", "it goes on"]
    trace = compiled(
        calls(*lines, "- it gets 7", "after those:", 'the backend reports {"a": 1}')
    ).case.expected[-1]
    assert trace == {"trace": [AnyOrder([[SomeOf([[{"hook": "f"}]]), {}], [{"value": 7}]]), {"a": 1}]}


def test_labels_are_compared_with_earlier_ones():
    steps = [
        'entering "menu" is new',
        'exiting "menu" is new',
        'entering "menu" is as before',
        'exiting "play" is new',
    ]
    expected = compiled(LEVEL + "\n".join(f"Then the label for {step}" for step in steps)).case.expected
    assert [each["value"] for each in expected[1:]] == [
        DiffersFrom([]),
        DiffersFrom([1]),
        SameAs(1),
        DiffersFrom([1, 2]),
    ]


@pytest.mark.parametrize(
    ("steps", "line", "complaint"),
    [
        (
            "When a frame ran",
            3,
            'Unknown step: a frame ran\nThe nearest phrase is: a frame runs[ in "WORLD"]',
        ),
        (LEVEL + 'When "play" was requested', 4, 'The nearest phrase is: "VARIANT" is requested'),
        (LEVEL + 'When "play is requested', 4, "Unknown step"),
        (
            'Given a function "f" that thorws "x"',
            3,
            'Unknown action: thorws "x"\nThe nearest phrase is: throws',
        ),
        ("When a frame runs\nThen it throws a fit", 4, "Unknown error: a fit"),
        ("When a frame runs\nThen it throws an error with 5", 4, "comes a JSON object"),
        ('When a frame runs\nThen it gets {"$any": 5}', 4, "Cannot read"),
        (r'Given a function "C:\games"', 3, "a backslash is"),
        (LEVEL + 'Then "Levle" is "menu"', 4, 'No state is named "Levle". Did you mean "Level"?'),
        ('Then "ghost" is alive', 3, 'No entity is named "ghost". Make it in an earlier step.'),
        ('When "save" is released', 3, 'No handle is named "save"'),
        ('Given "save" now passes', 3, 'No function is named "save"'),
        ("When the machine is started", 3, 'No machine is named "machine 1"'),
        ('Given a function "f" that despawns "ghost"\nWhen a frame runs', 3, 'No entity is named "ghost"'),
        ('When a frame runs\nThen only "f" is called', 4, 'No function is named "f"'),
        ('When "play" is requested', 3, "which state it means, and there is none yet"),
        (LEVEL + LEVEL.replace("Level", "Music") + 'When "play" is forced', 5, "there are several. Name one"),
        ('Given a world "a" with the plugin\nAnd an app "b"\nWhen a frame runs', 5, "which world it means"),
        ("Given a machine", 3, "which state it means"),
        ("Given a world without the plugin\nWhen the plugin is disposed of", 4, "has not been installed"),
        ("Then the footprint is as before", 3, "no such footprint to compare with"),
        ('Given a hook "f" on entering "idle"', 3, "right after `a machine`"),
        (MACHINE + 'When the machine is started\nGiven a guard "g" from "idle" to "run"', 5, "right after"),
        (MACHINE + 'And a hook "f" on entering "sleep"', 4, 'The machine has no state "sleep"'),
        (
            MACHINE + 'And a hook "f" on exiting "run"\nAnd a hook "g" on exiting "run"',
            5,
            "has its `exit` already",
        ),
        ('Given a function "f" that passes, then throws "x"', 3, "Nothing can follow `passes`"),
        ("Then nothing is called", 3, "Put a `When` step first"),
        ("When a frame runs\nThen it succeeds\nAnd it throws an error", 5, "has given the result already"),
        ("When a frame runs\nThen the calls are:", 4, "needs a doc string"),
        ('When a frame runs\n"""\nfast\n"""', 3, "takes no doc string"),
        ('Given nothing is named "x"', 2, "has no steps to run"),
        (calls('"f" was called'), 6, "Unknown line among the calls"),
        (calls('- "f" is called'), 6, "belongs under `in any order:`"),
        (calls("in any order:", '"f" is called'), 6, "Start each item"),
        (calls("after those:"), 6, "there are none"),
        (calls("in any order:", *["- in any order:"] * 500), 6, "nested too deeply"),
        (calls('it requests "play"'), 6, "No function has an action to match"),
        (calls('it finds that the previous "Level" is "menu"'), 6, "No function has an action to match"),
    ],
)
def test_a_step_that_cannot_be_used_is_explained_with_its_place(steps, line, complaint):
    with pytest.raises(KitError) as raised:
        compiled(steps)
    assert str(raised.value).startswith(f"mine.feature:{line}: ")
    assert complaint in str(raised.value)


WRITTEN = [step for rule in load_rules().values() for each in rule.scenarios for step in each.steps]


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(WRITTEN), max_size=8), st.text('"\\, \nab1', max_size=3), st.integers(0, 80))
def test_any_sequence_of_damaged_steps_compiles_or_is_explained(steps, noise, place):
    damaged = [
        Step(s.keyword, s.text[:place] + noise + s.text[place:], s.line, s.doc_string) for s in steps[-1:]
    ]
    try:
        each = compile_scenario(Scenario("Damaged", None, (*steps[:-1], *damaged), "mine.feature", 1))
    except KitError as error:
        assert str(error).startswith("mine.feature:")  # noqa: PT017
    else:
        assert len(each.case.commands) == len(each.case.expected) == len(each.plan)
