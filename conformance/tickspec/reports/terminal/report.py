"""The report that a run prints."""

from collections import Counter

from rich.console import Console

from tickspec.check.report import Report
from tickspec.reports.terminal.failures import print_failures, print_incidents
from tickspec.reports.terminal.screen import STATUS_STYLES, Part, Screen
from tickspec.reports.wording.rule_status import (
    STATUSES,
    ShownStatus,
    area_of,
    by_area,
    by_reason,
    conforms_in_part,
    failures_that_are,
    is_declared,
    is_selected,
    required_but_unchecked,
    status_of,
)
from tickspec.reports.wording.text import counted, one_line
from tickspec.reports.wording.verdict import verdict_detail, verdict_words, work_done

_VERDICT_STYLES = {"conforms": "bold green", "fails": "bold red", "none": "bold yellow"}
_MOST_NAMED = 8


def print_report(report: Report, console: Console) -> None:
    screen = Screen(console)
    if report.totals.scenarios or report.totals.commands:
        screen.prose((work_done(report), "dim"))
        for sentence in report.covered:
            screen.prose((one_line(sentence, 1000), "dim"), hang=2)
        screen.blank()
        if not report.options.replay:
            _print_areas(report, screen)
            _print_gaps(report, screen)
    for hint in report.hints:
        screen.prose(("Check the adapter first: ", "bold yellow"), one_line(hint, 1000), hang=2)
        screen.blank()
    # An error in the log is the likeliest cause of whatever else has failed.
    print_incidents([each for each in report.incidents if each.kind == "log line"], screen)
    print_failures(report, screen)
    print_incidents([each for each in report.incidents if each.kind != "log line"], screen)
    _print_remarks(report, screen)
    if steps := _next_steps(report):
        screen.line(("Next", "bold"))
        for what, command in steps:
            screen.line(f"  {what}: ", (command, "cyan"))
        screen.blank()
    style = "bold yellow" if conforms_in_part(report) else _VERDICT_STYLES[report.verdict]
    screen.line((f"{verdict_words(report)}: ", style), verdict_detail(report))


def _print_areas(report: Report, screen: Screen) -> None:
    selected = by_area(
        [each for each in report.rules if is_selected(each, report) and is_declared(each.id, report)]
    )
    areas = {area: Counter(status_of(each, report) for each in members) for area, members in selected.items()}
    shown = [each for each in STATUSES if each == "passed" or any(counts[each] for counts in areas.values())]
    rows: list[list[Part]] = [
        [area, str(counts.total()), *(_count(counts[each], each) for each in shown)]
        for area, counts in areas.items()
    ]
    screen.table(["area", "rules", *shown], rows, numbers=True)
    screen.blank()


def _count(number: int, status: ShownStatus) -> Part:
    return (str(number), STATUS_STYLES[status]) if number else ("-", "dim")


def _print_gaps(report: Report, screen: Screen) -> None:
    for heading, status in (("Not checked", "not-checked"), ("Checked in part", "passed")):
        results = [each for each in report.rules if each.status == status and each.reason]
        if results:
            screen.line((heading, "bold"))
            for reason, rules in by_reason(results).items():
                screen.prose((f"{one_line(reason)}: ", "yellow"), _named(rules, report), indent=2, hang=2)
            screen.blank()


def _named(rules: list[str], report: Report) -> str:
    if len(rules) <= _MOST_NAMED:
        return ", ".join(rules)
    sizes, areas = Counter(area_of(each.id) for each in report.rules), Counter(map(area_of, rules))
    parts = (f"{area}.*" if n == sizes[area] else f"{n} of {area}.*" for area, n in areas.items())
    return f"{counted(len(rules), 'rule')} ({', '.join(parts)})"


def _print_remarks(report: Report, screen: Screen) -> None:
    if report.stale_entries:
        screen.prose(
            ("Stale: ", "bold red"), "these did not fail. Take them out of the --expect file.", hang=2
        )
        screen.verbatim(map(one_line, report.stale_entries), indent=2)
    elif report.stale:
        screen.prose(
            ("Stale: ", "bold red"),
            f"expected to fail, and passed: {', '.join(report.stale)}. Take them out of the --expect file.",
            hang=2,
        )
    for note in report.notes:
        screen.prose(("Note: ", "bold"), one_line(note, 1000), hang=2)
    if report.stale or report.notes:
        screen.blank()
    if report.problem:
        screen.prose(("Problem: ", "bold red"), report.problem, hang=2)
        screen.log("" if report.incidents else report.log)
        screen.blank()


def _next_steps(report: Report) -> list[tuple[str, str]]:
    failed = failures_that_are("failed", report)
    first = next(iter(failed or failures_that_are("advisory", report)), None)
    if report.totals.log_matches:
        return [("Mend first", "the error in the log, shown above, which may be all that is wrong")]
    steps = []
    if first and first.rule:
        steps.append(("Read the rule", f"tickspec explain {first.rule}"))
    if first and first.found_by == "scenarios" and not report.options.replay:
        narrowing = f"--rule {first.rule}{'' if failed else ' --strict'}"
        if report.options.rule != (first.rule,):
            steps.append(("Check it alone, by adding to your options", narrowing))
    elif failed and not report.options.replay:
        steps.append(("Save the scenario, and run it alone", "tickspec replay FILE.feature YOUR-BACKEND"))
    if failed:
        steps.append(("See each request and reply, by adding to your options", "--wire wire.log"))
    if not first and (missing := required_but_unchecked(report)):
        steps.append(("See what the first unchecked rule needs", f"tickspec explain {missing[0].id}"))
    return steps
