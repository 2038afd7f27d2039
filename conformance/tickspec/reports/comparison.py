"""The matrix of several reports in the terminal."""

from collections.abc import Iterator, Sequence

from rich.console import Console

from tickspec.check.report import Report
from tickspec.reports.matrix import DIFFERENT, PASSED, Line, column_labels, sections
from tickspec.reports.screen import STANDING_STYLES, Part, Screen
from tickspec.reports.text import counted, one_line
from tickspec.reports.verdict import verdict_detail, verdict_words

_WIDEST_COLUMN = 24
_GAP = 2


def print_comparison(reports: Sequence[Report], console: Console) -> None:
    screen, labels, found = Screen(console), column_labels(reports), sections(reports)
    for heading, lines in found.items():
        screen.line((heading, "bold"), f" ({counted(len(lines), 'rule')})")
        if heading != PASSED:
            _print_lines(lines, labels, console.width, screen)
        screen.blank()
    for label, report in zip(labels, reports, strict=True):
        screen.prose((f"{label}: ", "bold"), f"{verdict_words(report)}. {verdict_detail(report)}", hang=2)
    if DIFFERENT not in found:
        screen.prose("No rule passes in one report and fails in another.")


def _print_lines(lines: list[Line], labels: list[str], width: int, screen: Screen) -> None:
    names = [one_line(line.rule, 60) for line in lines]
    room = width - max(map(len, names)) - _GAP - len("SHOULD")
    widths = [
        max(min(len(label), _WIDEST_COLUMN), *(len(line.cells[at].standing) for line in lines))
        for at, label in enumerate(labels)
    ]
    for batch in _batches(widths, room):
        if batch.start:
            screen.blank()
        rows: list[list[Part]] = [
            [
                name,
                line.level,
                *((cell.standing, STANDING_STYLES[cell.standing]) for cell in line.cells[batch]),
            ]
            for name, line in zip(names, lines, strict=True)
        ]
        screen.table(["rule", "level", *labels[batch]], rows)


def _batches(widths: list[int], room: int) -> Iterator[slice]:
    """As many columns as fit go in one table, and the rest in further ones."""
    start = 0
    for end in range(1, len(widths)):
        if sum(width + _GAP for width in widths[start : end + 1]) > room:
            yield slice(start, end)
            start = end
    yield slice(start, len(widths))
