"""From the command line's options to a running backend."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from tickspec.backends.connect import BackendSpec
from tickspec.backends.external.address import Address
from tickspec.backends.loading import locate_backend
from tickspec.backends.session import Session
from tickspec.cli.progress import notify
from tickspec.reports.files import open_log


def backend_spec(options: Mapping[str, Any]) -> BackendSpec:
    name = "reference" if options["backend"] is None else options["backend"]
    if not options["program"]:
        locate_backend(name)
    return BackendSpec(
        name,
        tuple(options["program"]),
        in_process=options["in_process"],
        timeout=options["timeout"],
        listen=None if options["listen"] is None else Address.parse(options["listen"]),
        fail_on_log=options["fail_on_log"],
    )


@contextmanager
def opened(spec: BackendSpec, wire: Path | None) -> Iterator[Session]:
    with ExitStack() as stack:
        log = stack.enter_context(open_log(wire)) if wire else None
        yield stack.enter_context(closing(spec.open(log, notify)))
