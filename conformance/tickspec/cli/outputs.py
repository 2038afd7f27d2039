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
        taken: set[object] = {path.resolve() for path in inputs if path}
        if rewritten:
            taken.add(files.identity(rewritten))
        for path in outputs:
            if files.identity(path) in taken:
                raise KitError(
                    f"{path} is named twice, and would be overwritten. Give each file its own name."
                )
            taken.add(files.identity(path))
        for path in filter(None, (*outputs, rewritten)):
            files.require_writable(path)

    def publish(self, report: Report) -> None:
        """A file that cannot be written does not keep the others, or the terminal, from their report."""
        errors = []
        for path, render in (
            (self.json, report_as_json),
            (self.junit, report_as_junit),
            (self.html, _as_page),
        ):
            try:
                if path:
                    files.write_whole(path, render(report))
            except KitError as error:
                errors.append(str(error))
        print_report(report, Console())
        if errors:
            raise KitError("\n".join(errors))


def _as_page(report: Report) -> bytes:
    # Jinja and the Markdown parser take a while to import.
    from tickspec.reports.html.pages import report_page

    return report_page(report).encode()
