"""The models' generated cases as tests."""

from typing import get_args

import pytest

from tickspec.backends.session import Session
from tickspec.check.report import Method, Options
from tickspec.check.search import run_generated
from tickspec.protocol import SYSTEMS
from tickspec.suite.verdicts import end_test, kit_errors_explained, skip_unless_declared


@pytest.mark.parametrize("method", [each for each in get_args(Method) if each != "scenarios"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_generated_cases(
    system: str, method: Method, tickspec_session: Session, tickspec_options: Options
) -> None:
    with kit_errors_explained():
        skip_unless_declared(tickspec_session, {system})
        failures = run_generated(tickspec_session, system, method, tickspec_options)
    if failures:
        end_test(failures, tickspec_options)
