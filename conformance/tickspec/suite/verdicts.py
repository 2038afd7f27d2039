"""The kit's findings as pytest's outcomes."""

from collections.abc import Iterator, Sequence, Set
from contextlib import contextmanager

import pytest

from tickspec.backends.session import Session
from tickspec.check.report import Failure, Options
from tickspec.errors import BackendError
from tickspec.reports.wording.side_by_side import failing_step, side_by_side
from tickspec.reports.wording.text import log_tail, plain
from tickspec.spec.catalogue import load_rules

_CONTEXT = 8


@contextmanager
def backend_errors_explained() -> Iterator[None]:
    try:
        yield
    except BackendError as error:
        raise pytest.fail.Exception("\n".join([plain(str(error)), *_log(error.log)]), pytrace=False) from None


def skip_unless_declared(session: Session, needs: Set[str]) -> None:
    if missing := needs - session.start().capabilities:
        pytest.skip(f"the backend does not declare {', '.join(sorted(missing))}")


def conclude(failures: Sequence[Failure], options: Options) -> None:
    """A broken MUST fails the test. A broken SHOULD is an expected failure, unless `strict`."""
    rules = load_rules()
    binding = [each for each in failures if options.strict or rules[each.rule].level == "MUST"]
    if binding:
        pytest.fail("\n\n".join(map(_explained, binding)), pytrace=False)
    if failures:
        pytest.xfail("; ".join(f"advisory {each.rule}: {rules[each.rule].title}" for each in failures))


def _explained(failure: Failure) -> str:
    rule, rows = load_rules()[failure.rule], side_by_side(failure, _CONTEXT)
    marked = [("  > " if row.differs else "    ", row) for row in rows]
    return "\n".join(
        [
            f"{rule.id} ({rule.level}): {rule.title}",
            "",
            failure.gherkin,
            f"At: {failing_step(failure)}",
            "expected:",
            *(mark + row.expected for mark, row in marked if row.expected),
            "got:",
            *(mark + row.got for mark, row in marked if row.got),
            *_log(failure.log),
        ]
    )


def _log(log: str) -> list[str]:
    lines = [f"  | {plain(line)}" for line in log_tail(log)]
    return ["The end of the adapter's log:", *lines] if lines else []
