"""What standard error shows during a run: the progress bar, and notices."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn

from tickspec.check import run
from tickspec.check.report import Method
from tickspec.reports.wording.text import plain

_PHASES: dict[Method, str] = {
    "scenarios": "Scenarios",
    "systematic": "Systematic cases",
    "hypothesis": "Hypothesis cases",
    "seeded": "Seeded cases",
}


_console = Console(stderr=True)


def notify(text: str) -> None:
    """Print a line above the bar."""
    _console.print(plain(text), markup=False, emoji=False, highlight=False, soft_wrap=True)


@contextmanager
def showing_progress() -> Iterator[run.Progress]:
    # No thread and no redirection, so that a debugger in a backend has the terminal to itself.
    bar = Progress(
        "{task.description:16}",
        BarColumn(),
        TaskProgressColumn(),
        console=_console,
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
        disable=not _console.is_terminal,
    )
    task, shown = bar.add_task("Starting"), None

    def show(method: Method, done: int, total: int) -> None:
        nonlocal shown
        if shown != (shown := (method, 100 * done // total)):
            bar.update(task, description=_PHASES[method], completed=shown[1], refresh=True)

    with bar:
        yield show
