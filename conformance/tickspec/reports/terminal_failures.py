"""The failures of a report in the terminal: a few in full, and the rest on a line each."""

import re

from tickspec.check.report import Failure, Report
from tickspec.reports.difference import failing_step, side_by_side
from tickspec.reports.rule_list import print_wording
from tickspec.reports.screen import STANDING_STYLES, Part, Screen
from tickspec.reports.standing import Standing, failures_that_are
from tickspec.reports.text import counted, one_line
from tickspec.spec.catalogue import load_rules

_MOST_IN_FULL = 5
_FEW_ADVISORIES = 2
_CONTEXT = 5
_RULE_TEXT = re.compile(r"^(  Rule: .*\n)(?:    \S.*\n)+(?=\n)", re.MULTILINE)


def print_failures(report: Report, screen: Screen) -> None:
    failed, advisories = failures_that_are("failed", report), failures_that_are("advisory", report)
    folded = _print_leaders(failed, "failed", screen)
    _print_folded("Also failed", folded, "failed", report, screen)
    if not failed and len(_leaders(advisories)) <= _FEW_ADVISORIES:
        advisories = _print_leaders(advisories, "advisory", screen)
    _print_folded("Advisories, which fail only under --strict", advisories, "advisory", report, screen)
    expected = failures_that_are("expected failure", report)
    _print_folded("Expected failures", expected, "expected failure", report, screen)


def _leaders(failures: list[Failure]) -> list[Failure]:
    """A failure leads unless one of these explains it. One that an expected failure explains still counts."""
    rules = {each.rule for each in failures}
    return [each for each in failures if each.explained_by not in rules]


def _print_leaders(failures: list[Failure], standing: Standing, screen: Screen) -> list[Failure]:
    """Print the first few leaders in full, and return the other failures."""
    shown = _leaders(failures)[:_MOST_IN_FULL]
    for failure in shown:
        _print_in_full(failure, standing, screen)
    return [each for each in failures if not any(each is leader for leader in shown)]


def _print_in_full(failure: Failure, standing: Standing, screen: Screen) -> None:
    rule = load_rules().get(failure.rule)
    label = (f"{standing.upper()} ", f"bold {STANDING_STYLES[standing]}")
    name = (one_line(failure.rule or failure.scenario), "bold")
    screen.prose(label, name, f" ({rule.level}): {rule.title}" if rule else "", hang=2)
    if rule:
        print_wording(rule, screen)
    screen.blank()
    # The rule's text has just been printed, and the file means the same without it.
    screen.verbatim(_RULE_TEXT.sub(r"\1", failure.gherkin).rstrip().split("\n"), indent=4)
    screen.blank()
    screen.prose(("At: ", "bold"), failing_step(failure), indent=2, hang=4)
    rows: list[list[Part]] = [
        [("  >", "bold red"), (row.expected, "bold green"), (row.got, "bold red")]
        if row.differs
        else ["", row.expected, row.got]
        for row in side_by_side(failure, _CONTEXT)
    ]
    screen.table(["", "expected", "got"], rows)
    screen.log(failure.log)
    screen.blank()


def _print_folded(
    heading: str, failures: list[Failure], standing: Standing, report: Report, screen: Screen
) -> None:
    groups: dict[str | None, list[Failure]] = {}
    for failure in failures:
        groups.setdefault(failure.explained_by if standing == "failed" else None, []).append(failure)
    for cause, group in groups.items():
        size = counted(len(group), "scenario" if report.options.replay else "rule")
        screen.prose(
            (heading, "bold"), f", probably for the same cause as {cause}" if cause else "", f" ({size})"
        )
        width = max(len(each.rule) for each in group)
        for each in group:
            rule = load_rules().get(each.rule)
            title = rule.title if rule and not report.options.replay else one_line(each.scenario)
            screen.brief((f"  {each.rule:{width}}  " if width else "  ", STANDING_STYLES[standing]), title)
        screen.blank()
