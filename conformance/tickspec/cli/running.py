"""What surrounds a run: its input, its backend, its progress bar and its reports."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn

from tickspec.backends.in_process import InProcessSession
from tickspec.backends.loading import load_backend, locate_backend
from tickspec.backends.process import ProcessSession
from tickspec.backends.session import Session
from tickspec.check import run
from tickspec.check.report import Method, Report
from tickspec.errors import KitError
from tickspec.reports import files
from tickspec.reports.json_report import read_report, report_as_json
from tickspec.reports.junit import report_as_junit
from tickspec.reports.terminal.report import print_report
from tickspec.spec.document import Scenario
from tickspec.spec.reading import read_scenarios
from tickspec.user_files import read_user_file

_PHASES: dict[Method, str] = {
    "scenarios": "Scenarios",
    "hypothesis": "Hypothesis cases",
    "seeded": "Seeded cases",
}


@dataclass(frozen=True)
class Setup:
    backend: str | None
    program: list[str]
    timeout: float
    in_process: bool
    json: Path | None
    junit: Path | None
    html: Path | None
    wire: Path | None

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

    @contextmanager
    def session(self) -> Iterator[Session]:
        name = "reference" if self.backend is None else self.backend
        if not self.program:
            locate_backend(name)
        with ExitStack() as stack:
            wire = stack.enter_context(self.wire.open("wb", buffering=0)) if self.wire else None
            session: Session
            if self.in_process:
                session = InProcessSession(lambda: load_backend(name)(), wire)
            else:
                # -P: the user's folder must not hide the kit's own imports.
                command = self.program or [sys.executable, "-P", "-m", "tickspec.backends.serve", name]
                session = ProcessSession(command, self.timeout, wire)
            yield stack.enter_context(closing(session))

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


@contextmanager
def showing_progress() -> Iterator[run.Progress]:
    console = Console(stderr=True)
    # No thread and no redirection, so that a debugger in a backend has the terminal to itself.
    bar = Progress(
        "{task.description:16}",
        BarColumn(),
        TaskProgressColumn(),
        console=console,
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
        disable=not console.is_terminal,
    )
    task, shown = bar.add_task("Starting"), None

    def show(method: Method, done: int, total: int) -> None:
        nonlocal shown
        if shown != (shown := (method, 100 * done // total)):
            bar.update(task, description=_PHASES[method], completed=shown[1], refresh=True)

    with bar:
        yield show


def scenarios_in(file: Path) -> list[Scenario]:
    if file.suffix.lower() != ".json":
        return read_scenarios(read_user_file(file, most_mib=16), str(file))
    failures = read_report(file).failures
    if not failures:
        raise KitError(
            f"{file} has no failures, so there is nothing to replay. Run `tickspec check` instead."
        )
    numbered = enumerate(failures, 1)
    return [
        each
        for number, failure in numbered
        for each in read_scenarios(failure.gherkin, f"{file}, failure {number}")
    ]
