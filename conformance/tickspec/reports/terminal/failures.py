"""The failures of a report in the terminal: a few in full, and the rest on a line each."""

from textwrap import fill

from tickspec.check.report import Failure, Incident, Report
from tickspec.reports.terminal.rules import print_wording
from tickspec.reports.terminal.screen import STATUS_STYLES, Part, Screen
from tickspec.reports.wording.findings import failure_remarks, failure_title, incident_title
from tickspec.reports.wording.rule_status import ShownStatus, failures_that_are, status_of_failure
from tickspec.reports.wording.side_by_side import (
    FAILING_STEP_MARK,
    Row,
    failing_step,
    reproduction,
    side_by_side,
)
from tickspec.reports.wording.text import counted, one_line
from tickspec.reports.wording.timeline import frame_titles
from tickspec.spec.catalogue import load_rules

_MOST_IN_FULL = 5
_FEW_ADVISORIES = 2
_CONTEXT = 5
_MOST_LINES = 100
_HEADINGS: dict[ShownStatus, str] = {
    "failed": "Also failed",
    "advisory": "Advisories, which fail only under --strict",
    "expected failure": "Expected failures",
}


def print_failures(report: Report, screen: Screen) -> None:
    shown = shown_in_full(report)
    for failure in shown:
        _print_in_full(failure, status_of_failure(failure, report), report, screen)
    for status, heading in _HEADINGS.items():
        folded = [each for each in failures_that_are(status, report) if not any(each is it for it in shown)]
        _print_folded(heading, folded, status, report, screen)


def shown_in_full(report: Report) -> list[Failure]:
    """The first few failures that no other explains. Advisories only where they are few and alone."""
    if failed := _leaders(failures_that_are("failed", report)):
        return failed[:_MOST_IN_FULL]
    advisories = _leaders(failures_that_are("advisory", report))
    return advisories if len(advisories) <= _FEW_ADVISORIES else []


def _leaders(failures: list[Failure]) -> list[Failure]:
    """A failure leads unless one of these explains it. One that an expected failure explains still counts."""
    rules = {each.rule for each in failures}
    return [each for each in failures if each.explained_by not in rules]


def _print_in_full(failure: Failure, status: ShownStatus, report: Report, screen: Screen) -> None:
    rule = load_rules().get(failure.rule)
    label = (f"{status.upper()} ", f"bold {STATUS_STYLES[status]}")
    name = (one_line(failure.rule or failure.scenario), "bold")
    screen.prose(label, name, f" ({rule.level}): {failure_title(failure)}" if rule else "", hang=2)
    if rule and not failure.size:
        print_wording(rule, screen)
    _print_gherkin(reproduction(failure), failure.saved_at, screen)
    frames = frame_titles(failure)
    where = (f" ({frames[-1].lower()})" if len(frames) > 1 else "", "dim")
    screen.prose(("At: ", "bold"), failing_step(failure), where, indent=2, hang=4)
    _print_difference(side_by_side(failure, _CONTEXT), screen)
    for remark in failure_remarks(failure, report):
        screen.prose(remark, indent=2, hang=2)
    screen.log(failure.log)
    screen.blank()


def print_incidents(incidents: list[Incident], screen: Screen) -> None:
    for incident in incidents:
        screen.prose((incident_title(incident), "bold red"))
        screen.prose(one_line(incident.what, 1000), indent=2)
        if incident.gherkin:
            _print_gherkin(incident.gherkin.rstrip(), incident.saved_at, screen)
        screen.log(incident.log)
        screen.blank()


def is_too_long_to_print(gherkin: str) -> bool:
    return gherkin.rstrip().count("\n") >= _MOST_LINES


def _print_gherkin(gherkin: str, saved_at: str, screen: Screen) -> None:
    lines = gherkin.split("\n")
    if is_too_long_to_print(gherkin):
        kept = _MOST_LINES // 5
        whole = f"All are in {one_line(saved_at)}" if saved_at else "`--json FILE` keeps them all"
        lines[kept:-kept] = [f"... {len(lines) - 2 * kept:,} more lines. {whole}"]
    screen.blank()
    for line in lines:
        screen.verbatim([line], indent=4, style="bold red" if line.strip() == FAILING_STEP_MARK else "")
    screen.blank()


def _print_difference(rows: list[Row], screen: Screen) -> None:
    """Each side gets half of the room, or more where the other needs less."""
    room = max(screen.width - len("  >  ") - len("  "), 30)
    longest_expected, longest_got = max(len(row.expected) for row in rows), max(len(row.got) for row in rows)
    left = min(longest_expected, max(room // 2, room - longest_got))
    cells: list[list[Part]] = []
    for row in rows:
        expected, got = _hanging(row.expected, left), _hanging(row.got, room - left)
        marked: list[Part] = [("  >", "bold red"), (expected, "bold green"), (got, "bold red")]
        cells.append(marked if row.differs else ["", expected, got])
    screen.table(["", "expected", "got"], cells)


def _hanging(line: str, width: int) -> str:
    return fill(line, width, subsequent_indent=" " * 6, break_on_hyphens=False)


def _print_folded(
    heading: str, failures: list[Failure], status: ShownStatus, report: Report, screen: Screen
) -> None:
    groups: dict[str | None, list[Failure]] = {}
    for failure in failures:
        groups.setdefault(failure.explained_by if status != "expected failure" else None, []).append(failure)
    for cause, group in groups.items():
        size = counted(len(group), "scenario" if report.options.replay else "rule")
        screen.prose(
            (heading, "bold"), f", probably for the same cause as {cause}" if cause else "", f" ({size})"
        )
        width = max(len(each.rule) for each in group)
        for each in group:
            title = ("" if report.options.replay else failure_title(each)) or one_line(each.scenario)
            screen.brief((f"  {each.rule:{width}}  " if width else "  ", STATUS_STYLES[status]), title)
        screen.blank()
