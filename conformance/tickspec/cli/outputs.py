"""Where the reports of a run go."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from rich.console import Console

from tickspec.check.report import Report
from tickspec.errors import KitError
from tickspec.reports import files
from tickspec.reports.json_report import report_as_json
from tickspec.reports.junit import report_as_junit
from tickspec.reports.terminal.report import print_report


@dataclass(frozen=True)
class Outputs:
    json: Path | None
    junit: Path | None
    html: Path | None
    wire: Path | None

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        return cls(options["json"], options["junit"], options["html"], options["wire"])

    def require_writable(self, rewritten: Path | None = None, *, inputs: Iterable[Path | None]) -> None:
        """`rewritten` is an output that may be an input too."""
        outputs = [path for path in (self.json, self.junit, self.html, self.wire) if path]
        taken = {path.resolve() for path in (rewritten, *inputs) if path}
        for path in outputs:
            if path.resolve() in taken:
                raise KitError(
                    f"{path} is named twice, and would be overwritten. Give each file its own name."
                )
            taken.add(path.resolve())
        for path in filter(None, (*outputs, rewritten)):
            files.require_writable(path)

    def publish(self, report: Report) -> None:
        # The files come first, since the terminal may be a pipe that has closed.
        try:
            if self.json:
                files.write_whole(self.json, report_as_json(report))
            if self.junit:
                files.write_whole(self.junit, report_as_junit(report))
            if self.html:
                from tickspec.reports.html.pages import report_page

                files.write_whole(self.html, report_page(report).encode())
        finally:
            print_report(report, Console())
