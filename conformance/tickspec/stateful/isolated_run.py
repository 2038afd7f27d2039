"""Runs a machine for `tickspec check`, where no profile, database or folder of the user's has a say."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hypothesis import HealthCheck, Phase, Verbosity, seed, settings
from hypothesis.configuration import set_hypothesis_home_dir, storage_directory
from hypothesis.errors import Flaky
from hypothesis.stateful import run_state_machine_as_test

from tickspec.backends.case_runner import Attempt
from tickspec.backends.session import Session
from tickspec.diagnose.finding import Finding
from tickspec.model.base import AllowedBehaviour, Model
from tickspec.model.case_builder import CaseBuilder
from tickspec.stateful import MACHINES
from tickspec.stateful.live_case import LiveCase
from tickspec.systems import SystemDescription

_STEPS = 25


class _Stop(BaseException):
    """Gets past Hypothesis, which would take an `Exception` for a failure to run again and shrink."""


def run_machine(
    system: SystemDescription,
    session: Session,
    allowed: AllowedBehaviour,
    take: Callable[[CaseBuilder[Model], Attempt], None],
    cases: int,
    source: str,
) -> None:
    """Run up to `cases` examples, and stop after one that fails.

    `take` gets each, and deals with a failure: the kit's shrinker is faster than Hypothesis's.
    """
    ran: list[LiveCase] = []
    errors: list[Exception] = []

    public: Any = MACHINES[system.name]

    class Machine(public):  # type: ignore[misc]
        def open_case(self, closing: ExitStack) -> LiveCase:
            if len(ran) == cases:
                raise _Stop
            with _stopping_on_error(errors):
                ran.append(LiveCase(session, system.model, allowed))
            return ran[-1]

        def flush(self) -> None:
            with _stopping_on_error(errors):
                super().flush()

        def handle(self, first: Finding) -> None:
            raise _Stop

        def teardown(self) -> None:
            with _stopping_on_error(errors):
                if not errors:
                    take(*self.case.as_run())

    with _own_storage():
        try:
            run_state_machine_as_test(seed(source)(Machine), settings=_settings(cases))
        except (_Stop, Flaky) as end:
            # To Hypothesis, an example that stops where an earlier one went on looks flaky.
            if not isinstance(end, _Stop) and not isinstance(end.__context__, _Stop):
                raise
            if errors:
                raise errors[0] from None


@contextmanager
def _stopping_on_error(errors: list[Exception]) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        errors.append(error)
        raise _Stop from None


@contextmanager
def _own_storage() -> Iterator[None]:
    """Hypothesis caches things on disk even without a database."""
    home = storage_directory(intent_to_write=False)
    with TemporaryDirectory() as storage:
        set_hypothesis_home_dir(storage)
        try:
            yield
        finally:
            # Older versions give the path itself.
            set_hypothesis_home_dir(home if isinstance(home, Path) else home.path)


def _settings(cases: int) -> settings:
    return settings(
        max_examples=cases,
        stateful_step_count=_STEPS,
        phases=[Phase.generate],
        backend="hypothesis",
        database=None,
        deadline=None,
        derandomize=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
