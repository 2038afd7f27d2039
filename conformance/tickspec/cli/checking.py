"""The commands that give a verdict."""

from pathlib import Path
from typing import Any

import click

from tickspec.cli.options import FILE, WithProgram, run_options


def _choice(*names: str) -> click.Choice[str]:
    return click.Choice(names, case_sensitive=False)


@click.command(cls=WithProgram)
@click.option(
    "--rule", multiple=True, metavar="PREFIX", help="Check only rules whose id starts so. Repeatable."
)
@click.option(
    "--only", type=_choice("scenarios", "systematic", "seeded", "hypothesis"), help="Use one source of cases."
)
@click.option(
    "--seed", type=click.IntRange(-(2**53), 2**53), metavar="N", help="Of generated cases.  [default: 0]"
)
@click.option(
    "--effort",
    type=_choice("quick", "normal", "thorough"),
    help="How many cases are tried.  [default: normal]",
)
@click.option("--strict", is_flag=True, help="Fail on a broken SHOULD too.")
@click.option("--expect", type=FILE, metavar="FILE", help="The failures that are known, and do not count.")
@click.option("--write-expect", type=FILE, metavar="FILE", help="Write or update such a file from this run.")
@click.option(
    "--jobs", type=click.IntRange(1, 60), default=1, metavar="N", help="Run generated cases on N backends."
)
@run_options
def check(
    rule: tuple[str, ...],
    only: Any,
    seed: int | None,
    effort: Any,
    strict: bool,
    expect: Path | None,
    write_expect: Path | None,
    jobs: int,
    require_all: bool,
    fail_fast: bool,
    **shared: Any,
) -> int:
    """Check an implementation against every rule.

    BACKEND is an entry point's name or module:attribute, and defaults to the reference. Any other
    program that speaks the protocol goes after `--`.
    """
    from tickspec.check.expected import ExpectedFailures, read_expected
    from tickspec.check.report import EXIT_STATUS, Options
    from tickspec.check.run import run_check
    from tickspec.check.search.workers import Jobs
    from tickspec.cli.backend import backend_spec, opened
    from tickspec.cli.outputs import Outputs
    from tickspec.cli.progress import showing_progress
    from tickspec.reports.files import write_whole
    from tickspec.reports.terminal.long_cases import with_long_cases_saved

    if write_expect and fail_fast:
        raise click.UsageError("--write-expect needs every failure, so leave out --fail-fast.")
    expected = read_expected(expect) if expect else ExpectedFailures()
    updated = read_expected(write_expect) if write_expect and write_expect.is_file() else ExpectedFailures()
    recorded = (expected if expect else updated).recorded
    options = Options(
        seed=recorded.seed if seed is None else seed,
        effort=effort or recorded.effort,
        strict=strict,
        rule=tuple(prefix.strip().lower() for prefix in rule),
        only=only,
        require_all=require_all,
        fail_fast=fail_fast,
    )
    outputs, spec = Outputs.from_options(shared), backend_spec(shared)
    if jobs > 1 and (outputs.wire or not spec.allows_workers):
        raise click.UsageError(
            "--jobs starts several backends, so it does not go with --wire or --in-process, and with "
            "--listen it needs a command and port 0."
        )
    outputs.require_writable(write_expect, inputs=[expect])
    with opened(spec, outputs.wire) as session, showing_progress() as progress:
        report = run_check(
            session,
            options,
            expected=expected,
            progress=progress,
            jobs=Jobs(jobs, spec.open),
            exhaustive=bool(write_expect),
        )
    outputs.publish(with_long_cases_saved(report))
    if write_expect and report.problem:
        click.echo(f"{write_expect} was not written, since the run did not finish.", err=True)
    elif write_expect:
        write_whole(write_expect, updated.rewritten_from(report).encode())
    return EXIT_STATUS[report.verdict]


@click.command(cls=WithProgram)
@click.argument("file", type=FILE)
@run_options
def replay(file: Path, require_all: bool, fail_fast: bool, **shared: Any) -> int:
    """Run a .feature file, or the failures of a JSON report."""
    from tickspec.check.replay import run_replay
    from tickspec.check.report import EXIT_STATUS, Options
    from tickspec.cli.backend import backend_spec, opened
    from tickspec.cli.inputs import scenarios_in
    from tickspec.cli.outputs import Outputs
    from tickspec.reports.terminal.long_cases import with_long_cases_saved

    scenarios, outputs, spec = scenarios_in(file), Outputs.from_options(shared), backend_spec(shared)
    outputs.require_writable(inputs=[file])
    with opened(spec, outputs.wire) as session:
        report = run_replay(
            session, scenarios, Options(require_all=require_all, fail_fast=fail_fast, replay=True)
        )
    outputs.publish(with_long_cases_saved(report))
    return EXIT_STATUS[report.verdict]
