import pytest

from tests.spec.features import compiled_text, feature
from tickspec.errors import KitError
from tickspec.spec.compiling import compile_scenario
from tickspec.spec.reading import read_scenarios

TIDY = feature('''
    Given a state "Level" with the variants "menu", "Big  Play"
    And a callback "load" on entering "Big  Play" that does this once:
      """
      reads "Level"
      requests "menu"
      """
    When "Big  Play" is requested
    And a frame runs
    Then the calls are:
      """
      in any order:
        - "load" is called
          it finds that "Level" is "Big  Play"
          it requests "menu"
      """
''')

OUTLINE = """\
@wip
Feature: Mine
  Background:
    Given a state "Level" with the variants "menu", "play"

  Scenario: No rule
    Then "Level" is "menu"

  @pipeline.flip @MUST
  Rule: Mine too
    Background:
      Given a function "<v>"

    Scenario Outline: To <v>
      When "<v>" is <asked>

      Examples:
        | v    | asked     |
        | play | requested |

      @pipeline.force
      Examples:
        | v    | asked  |
        | menu | forced |

    Scenario Outline: Unnamed
      When "<v>" is requested for "<other>"

      Examples:
        | v    |
        | a\\|b |
"""


@pytest.mark.parametrize(
    "untidy",
    [
        "\ufeff" + TIDY,
        TIDY.replace("\n", "\r\n"),
        TIDY.replace("\n", "\r"),
        TIDY.replace("\n", "\n\n"),
        TIDY.replace("\n", " \t\n   "),
        "\n".join(line.strip() for line in TIDY.split("\n")),
        TIDY.replace(" is ", "   is\t").replace('", "', '" ,"').replace(":\n      ", " :\n      "),
        TIDY.replace("a state", "A State").replace("reads", "READS").replace("is called", "Is Called"),
        TIDY.replace('"menu", "Big', '"menu" and "Big'),
    ],
    ids=["BOM", "CRLF", "CR", "blank lines", "margins", "no indentation", "spaces", "letter case", "and"],
)
def test_habits_of_editors_change_nothing(untidy):
    assert untidy != TIDY
    assert compiled_text(untidy).case == compiled_text(TIDY).case


def test_backgrounds_outlines_and_tags():
    scenarios = read_scenarios(OUTLINE, "mine.feature")
    assert [(each.name, each.rule, each.line) for each in scenarios] == [
        ("No rule", None, 6),
        ("To play", "pipeline.flip", 19),
        ("To menu", "pipeline.force", 24),
        ("Unnamed (a|b)", "pipeline.flip", 31),
    ]
    assert [step.text for step in scenarios[2].steps] == [
        'a state "Level" with the variants "menu", "play"',
        'a function "<v>"',
        '"menu" is forced',
    ]
    assert scenarios[3].steps[-1].text == '"a|b" is requested for "<other>"'


@pytest.mark.parametrize("heading", ["dt (s)", "a+", "[", "v.1", "two words"])
def test_a_column_may_have_any_heading(heading):
    text = feature(f'Given a function "<{heading}> <vx1>"\nExamples:\n| {heading} |\n| f |')
    assert compiled_text(text).case.commands == [{"op": "hook", "hook": "f <vx1>"}]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", r"mine.feature:1: The file is empty"),
        ("\n\nFeature: Mine\n", r"mine.feature:3: This feature has no scenario"),
        ("Scenario: Early\n", r"mine.feature:1: Gherkin does not allow 'Scenario: Early' here"),
        ("# language: xx\nFeature: Mine\n", r"mine.feature:1: Gherkin does not allow"),
        (feature('Given a frame runs\n"""\nnever closed'), "does not allow the file to end here"),
        (feature("Given a frame runs\nwhen a frame runs"), r"mine.feature:4: Gherkin does not allow 'when"),
        (feature("Given a frame runs\n| a |\n| b | c |"), r"mine.feature:5: Gherkin does not allow"),
        (feature("Given a frame runs\n\x1b[31m"), r"does not allow '\\x1b\[31m'"),
        (feature("Given a frame runs\n  | a |"), r"mine.feature:3: No step takes a table"),
        (feature("Given a frame runs\nExamples:\n| a |"), r"mine.feature:4: These examples have no rows"),
        ("@scope.exits\n" + feature("Given a frame runs"), r"mine.feature:1: .* Did you mean 'scope.exit'"),
    ],
)
def test_a_file_that_cannot_be_read_is_explained(text, complaint):
    with pytest.raises(KitError, match=complaint):
        read_scenarios(text, "mine.feature")


def test_a_background_alone_makes_no_scenario():
    [scenario] = read_scenarios(
        "Feature: F\nBackground:\nGiven a frame runs\nScenario: Empty\n", "mine.feature"
    )
    with pytest.raises(KitError, match=r'mine.feature:4: The scenario "Empty" has no steps'):
        compile_scenario(scenario)
