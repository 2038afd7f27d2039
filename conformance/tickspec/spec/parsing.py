"""From Gherkin text to scenarios, for the specification's files and for a user's."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from gherkin.errors import CompositeParserException
from gherkin.parser import Parser

from tickspec.errors import KitError
from tickspec.spec.document import Scenario, Step

Node = dict[str, Any]
RuleFinder = Callable[[list[Node]], str | None]
"""Gives the id of the rule that some tags name, the innermost tag coming last."""

_MISSPELT_KEYWORD = re.compile(r"^\s*(given|when|then)\b.*", re.IGNORECASE | re.MULTILINE)


def parse_feature(text: str, path: str) -> Node:
    """The `feature` of the Gherkin document."""
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    try:
        document: Any = Parser().parse(text)
    except CompositeParserException as errors:
        line = errors.errors[0].location["line"]
        found = "".join(text.split("\n")[line - 1 : line]).strip()
        what = repr(found[:120]) if found else "the file to end"
        raise KitError(
            f"{path}:{line}: Gherkin does not allow {what} here. "
            "A file has `Feature:`, then `Scenario:` lines, each with steps that start with Given, When, "
            'Then or And. A doc string ends with """.'
        ) from errors
    if "feature" not in document:
        raise KitError(f"{path}:1: The file is empty. Start it with `Feature:`, then add a `Scenario:`.")
    feature: Node = document["feature"]
    return feature


def scenarios_in(
    parent: Node, path: str, find_rule: RuleFinder, tags: Sequence[Node] = (), background: Sequence[Step] = ()
) -> Iterator[Scenario]:
    """Those of a feature or of a rule, which inherits `tags` and `background`."""
    tags = [*tags, *parent["tags"]]
    for child in parent["children"]:
        if "background" in child:
            background = [*background, *_steps(child["background"], path, {})]
        elif "rule" in child:
            yield from scenarios_in(child["rule"], path, find_rule, tags, background)
        else:
            node = child["scenario"]
            for name, line, row, own_tags in _runs(node, path):
                steps = _steps(node, path, row)
                rule = find_rule([*tags, *node["tags"], *own_tags])
                yield Scenario(name, rule, (*background, *steps) if steps else (), path, line)


def _runs(scenario: Node, path: str) -> Iterator[tuple[str, int, dict[str, str], list[Node]]]:
    """The name, line, values and tags of a scenario, or of each row of an outline."""
    if not scenario["examples"]:
        yield scenario["name"], scenario["location"]["line"], {}, []
    for examples in scenario["examples"]:
        if not examples["tableBody"]:
            line = examples["location"]["line"]
            raise KitError(
                f"{path}:{line}: These examples have no rows. Add a heading row and one of values."
            )
        headings = [cell["value"] for cell in examples["tableHeader"]["cells"]]
        for cells in examples["tableBody"]:
            row = dict(zip(headings, (cell["value"] for cell in cells["cells"]), strict=True))
            name = _filled(scenario["name"], row)
            if name == scenario["name"]:
                name += f" ({', '.join(row.values())})"
            yield name, cells["location"]["line"], row, examples["tags"]


def _filled(text: str, row: dict[str, str]) -> str:
    return re.sub(r"<([^<>]*)>", lambda found: row.get(found[1], found[0]), text) if row else text


def _steps(node: Node, path: str, row: dict[str, str]) -> list[Step]:
    # To Gherkin, a first step with a misspelt keyword is a description, and would be passed over.
    for lost in _MISSPELT_KEYWORD.finditer(node["description"]):
        if not lost[0].rstrip().endswith("."):
            raise KitError(
                f"{path}:{node['location']['line']}: {lost[0].strip()!r} is not read as a step. "
                f"Start it with `{lost[1].capitalize()}` and a space. If it is prose, end it with a dot."
            )
    for step in node["steps"]:
        if "dataTable" in step:
            raise KitError(f"{path}:{step['location']['line']}: No step takes a table. Remove it.")
    return [
        Step(
            step["keyword"].strip(),
            _filled(step["text"], row),
            step["location"]["line"],
            _filled(step["docString"]["content"], row) if "docString" in step else None,
        )
        for step in node["steps"]
    ]
