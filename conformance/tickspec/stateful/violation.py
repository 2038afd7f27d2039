"""The error that a machine raises."""

from tickspec.diagnose.finding import Finding
from tickspec.spec.catalogue import load_rules
from tickspec.spec.describing import describe_command, describe_outcome
from tickspec.spec.printing import case_as_gherkin

_MOST_LINES = 30


class RuleViolation(AssertionError):  # noqa: N818 - an assertion, named as Hypothesis users expect
    """A backend has broken the rule with the id `rule`. A note has the case as a feature file."""

    def __init__(self, rule: str, message: str) -> None:
        super().__init__(rule, message)
        self.rule = rule

    def __str__(self) -> str:
        return str(self.args[1])


def rule_violation(finding: Finding, rule_id: str) -> RuleViolation:
    rule, case = load_rules()[rule_id], finding.as_case()
    *earlier, last = case.commands
    lines = [f"{rule.id} ({rule.level}): {rule.title}"]
    if finding.violation:
        lines.append(finding.violation.explanation)
    lines.append(f"At: {describe_command(last)}")
    for title, outcome in (("expected:", finding.expected), ("got:", finding.attempt.got(len(earlier)))):
        lines += [title, *(f"    {line}" for line in describe_outcome(outcome, last, earlier)[-_MOST_LINES:])]
    error = RuleViolation(rule.id, "\n".join(lines))
    error.add_note("\n" + case_as_gherkin(case, rule, f"A case that Hypothesis found against {rule.id}"))
    return error
