"""The specification as the rest of the kit sees it."""

from dataclasses import dataclass
from typing import Literal

from tickspec.judge import Case

Level = Literal["MUST", "SHOULD"]


@dataclass(frozen=True)
class Step:
    keyword: str
    text: str
    line: int
    doc_string: str | None = None
    table: tuple[tuple[str, ...], ...] | None = None


@dataclass(frozen=True)
class Scenario:
    """One runnable scenario: backgrounds come first in `steps`, and an outline gives one for each row."""

    name: str
    rule: str | None
    """The id of its rule. A user's scenario may have none."""
    steps: tuple[Step, ...]
    path: str
    line: int
    written_name: str = ""
    """The name in the file, which the rows of an outline share."""


@dataclass(frozen=True)
class Rule:
    id: str
    level: Level
    system: str
    title: str
    text: str
    reason: str
    needs: tuple[str, ...]
    """The capabilities that the rule needs, its system's included. A scenario may need more."""
    scenarios: tuple[Scenario, ...]

    @property
    def area(self) -> str:
        return self.id.partition(".")[0]


@dataclass(frozen=True)
class Feature:
    title: str
    system: str
    description: str
    rules: tuple[Rule, ...]


@dataclass(frozen=True)
class CompiledScenario:
    scenario: Scenario
    case: Case
    needs: frozenset[str]
    judged_by: tuple[Step, ...]
    """For each command, the step that states its expectation, or else the step that sends it."""
