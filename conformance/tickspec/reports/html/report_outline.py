"""What the page of a report shows, and in which order."""

from dataclasses import dataclass

from tickspec.check.report import Failure, Report, RuleResult
from tickspec.reports.wording.rule_status import ShownStatus, is_declared, status_of_failure


@dataclass(frozen=True)
class FailureSection:
    anchor: str
    failure: Failure
    status: ShownStatus


@dataclass(frozen=True)
class Findings:
    leading: list[FailureSection]
    """Shown first, and open."""
    folded: dict[str, list[FailureSection]]
    """The rest, by heading."""
    anchors: dict[str, str]
    """The anchor of each rule's first finding."""


def findings_of(report: Report) -> Findings:
    """Failures lead, unless another explains them. Where nothing failed, advisories do."""
    found = [
        FailureSection(f"failure-{number}", failure, status_of_failure(failure, report))
        for number, failure in enumerate(report.failures, 1)
    ]
    failed = [each for each in found if each.status == "failed"]
    advisories = [each for each in found if each.status == "advisory"]
    gravest = failed or advisories
    causes = {each.failure.rule for each in gravest}
    folded = {
        "Probably the same cause": [each for each in gravest if each.failure.explained_by in causes],
        "Advisories, which fail only under --strict": advisories if failed else [],
        "Expected failures": [each for each in found if each.status not in ("failed", "advisory")],
    }
    return Findings(
        leading=[each for each in gravest if each.failure.explained_by not in causes],
        folded={heading: group for heading, group in folded.items() if group},
        anchors={each.failure.rule: each.anchor for each in reversed(found)},
    )


def shown_results(report: Report) -> list[RuleResult]:
    """Those of the declared systems. Of a replay, only the rules that its scenarios name."""
    if report.options.replay:
        return [each for each in report.rules if each.status != "not-checked"]
    return [each for each in report.rules if is_declared(each.id, report)]
