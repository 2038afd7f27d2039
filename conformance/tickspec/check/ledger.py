"""What a run has found so far."""

from collections.abc import Iterable, Set
from dataclasses import dataclass, field

import msgspec

from tickspec.check.report import Failure, Method, Options
from tickspec.check.runner import Attempt
from tickspec.judge import Case
from tickspec.protocol import Command
from tickspec.spec.catalogue import load_rules


@dataclass(frozen=True)
class Evidence:
    failure: Failure
    through: frozenset[str]
    """The rules that its case went through, its own included."""
    at_the_end: frozenset[str] = frozenset()
    """For a written scenario, the rules behind the first value that was wrong."""
    suspect: str | None = None
    """For a written scenario, the rule that the model would charge."""

    @property
    def size(self) -> int:
        return size_of(self.failure.commands[: self.failure.at + 1])


def size_of(commands: Iterable[Command]) -> int:
    return sum(1 + len(command.get("do") or ()) for command in commands)


def describe_failure(
    case: Case,
    attempt: Attempt,
    at: int,
    *,
    rule: str,
    gherkin: str,
    found_by: Method,
    scenario: str,
    step: str = "",
) -> Failure:
    broke_down = attempt.breakdown if at >= len(attempt.outcomes) else None
    return Failure(
        rule=rule,
        commands=case.commands[: at + 1],
        at=at,
        expected=msgspec.to_builtins(case.expected[at]),
        got=attempt.got(at),
        gherkin=gherkin,
        found_by=found_by,
        scenario=scenario,
        step=step,
        earlier=attempt.outcomes[:at],
        log=broke_down.log if broke_down else "",
    )


@dataclass
class Ledger:
    options: Options
    expected: Set[str] = frozenset()
    evidence: list[Evidence] = field(default_factory=list)
    passes: list[frozenset[str]] = field(default_factory=list)
    """For each scenario that passed, the rules that it went through."""
    checked: set[str] = field(default_factory=set)
    caveats: dict[str, str] = field(default_factory=dict)
    """Why a rule was not checked, or only in part."""
    uncheckable: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    @property
    def failed(self) -> frozenset[str]:
        return frozenset(each.failure.rule for each in self.evidence)

    def selects(self, rule: str) -> bool:
        return not self.options.rule or rule.startswith(self.options.rule)

    def counts_against(self, rule: str) -> bool:
        """Whether a failure of this rule fails the run."""
        binding = self.options.strict or load_rules()[rule].level == "MUST"
        return binding and self.selects(rule) and rule not in self.expected

    @property
    def has_enough(self) -> bool:
        return self.options.fail_fast and any(map(self.counts_against, self.failed))

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)
