"""What a run has found so far."""

from collections.abc import Set
from dataclasses import dataclass, field

from tickspec.check.report import Options, Totals
from tickspec.diagnose.failure import Evidence
from tickspec.spec.catalogue import load_rules


@dataclass
class RunResults:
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
    totals: Totals = field(default_factory=Totals)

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
