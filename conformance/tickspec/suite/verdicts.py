"""The kit's findings as pytest's outcomes."""

from collections.abc import Iterator, Sequence, Set
from contextlib import contextmanager
from typing import NoReturn

import pytest

from tickspec.backends.session import Session
from tickspec.check.probes import reason_to_skip
from tickspec.check.report import Failure, Options
from tickspec.errors import BackendError, KitError
from tickspec.protocol import Command
from tickspec.reports.wording.side_by_side import failing_step, side_by_side
from tickspec.reports.wording.text import log_tail, one_line, plain
from tickspec.spec.catalogue import load_rules

_CONTEXT = 8


@contextmanager
def kit_errors_explained() -> Iterator[None]:
    try:
        yield
    except KitError as error:
        log = _log(error.log) if isinstance(error, BackendError) else []
        raise pytest.fail.Exception("\n".join([plain(str(error)), *log]), pytrace=False) from None


def skip_unless_declared(session: Session, needs: Set[str]) -> None:
    if missing := needs - session.start().capabilities:
        pytest.skip(f"the backend does not declare {', '.join(sorted(missing))}")


def skip_unless_supported(session: Session, commands: Sequence[Command]) -> None:
    if reason := reason_to_skip(commands, session.start()):
        pytest.skip(f"not for this backend: {reason}")


def end_test(failures: Sequence[Failure], options: Options, last_line: str = "") -> NoReturn:
    """A broken SHOULD is an expected failure, unless `strict`. Anything else fails the test."""
    rules = load_rules()
    advisories = () if options.strict else {rule.id for rule in rules.values() if rule.level == "SHOULD"}
    if binding := [each for each in failures if each.rule not in advisories]:
        pytest.fail("\n\n".join(_explained(each, last_line) for each in binding), pytrace=False)
    pytest.xfail("; ".join(map(_advisory, failures)))


def _advisory(failure: Failure) -> str:
    crash = f" ({one_line(str(failure.got['breakdown']))})" if "breakdown" in failure.got else ""
    return f"advisory {failure.rule}: {load_rules()[failure.rule].title}{crash}"


def _explained(failure: Failure, last_line: str) -> str:
    """The first line is what pytest's summary shows."""
    rule, at = load_rules().get(failure.rule), f"At: {failing_step(failure)}"
    marked = [("  > " if row.differs else "    ", row) for row in side_by_side(failure, _CONTEXT)]
    return "\n".join(
        [
            *([f"{rule.id} ({rule.level}): {rule.title}", ""] if rule else []),
            at,
            "expected:",
            *(mark + row.expected for mark, row in marked if row.expected),
            "got:",
            *(mark + row.got for mark, row in marked if row.got),
            *_log(failure.log),
            *(["", failure.gherkin] if failure.gherkin else []),
            *([last_line] if last_line else []),
        ]
    )


def _log(log: str) -> list[str]:
    lines = [f"  | {plain(line)}" for line in log_tail(log)]
    return ["The end of the adapter's log:", *lines] if lines else []
