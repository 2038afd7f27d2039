"""The command line. Each command imports what it needs as it runs, so that `--help` answers at once."""

import signal
import sys

import click

from tickspec import __version__
from tickspec.cli.browsing import compare, explain, rules, spec
from tickspec.cli.checking import check, replay
from tickspec.cli.porting import export, new, serve
from tickspec.errors import KitError

NO_VERDICT = 2


@click.group(
    commands=[check, replay, rules, explain, spec, new, serve, compare, export],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Exit status: 0 conforms, 1 does not conform, 2 no verdict.",
)
@click.version_option(__version__, prog_name="tickspec")
def tickspec() -> None:
    """Check an implementation of ECS world states or the gameplay FSM against their specification."""


def main() -> None:
    # A cancelled CI job then still ends the backend and writes its reports.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        status = tickspec(prog_name="tickspec", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        status = NO_VERDICT
    except (KitError, click.Abort) as error:
        from tickspec.reports.wording.text import plain

        message = "\n".join(map(plain, str(error).split("\n"))) or "Interrupted."
        click.echo(f"Error: {message}", err=True)
        status = NO_VERDICT
    sys.exit(status)
