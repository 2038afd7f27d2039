"""The sentences that go with a failure or an incident."""

from tickspec.check.report import Failure, Incident, Report
from tickspec.reports.wording.text import one_line
from tickspec.spec.catalogue import load_rules


def failure_title(failure: Failure) -> str:
    """The rule's title, unless the failure is about a size: the rule then only says where it showed."""
    if size := failure.size:
        amount = f"{size.amount:,} {one_line(size.key)}"
        verb = "Crashes or hangs" if "breakdown" in failure.got else "Fails"
        return f"{verb} from {amount} on" if size.is_smallest else f"{verb} with {amount}, and perhaps fewer"
    rule = load_rules().get(failure.rule)
    return rule.title if rule else ""


def failure_remarks(failure: Failure, report: Report) -> list[str]:
    """What else a reader needs: where an error was thrown, a limit to declare, why it was not excused."""
    remarks = []
    trace = failure.got.get("trace")
    for outcome in (failure.got, *(trace if isinstance(trace, list) else ())):
        error = isinstance(outcome, dict) and (outcome.get("thrown") or outcome.get("error"))
        if isinstance(error, dict) and isinstance(error.get("where"), str):
            remarks.append(f"Thrown at {error['where']}")
            break
    if size := failure.size:
        remarks.append(
            f'If the library is not meant for that many, declare "limits": {{"{size.key}": {size.fits}}} in '
            "`hello`. It can then conform in part."
        )
    remarks += [each.reason for each in report.rules if each.id == failure.rule and each.reason]
    return [one_line(remark, 1000) for remark in remarks]


def incident_title(incident: Incident) -> str:
    if incident.kind == "log line":
        return "A line of the log matches --fail-on-log"
    return f"A {incident.kind} that could not be repeated"
