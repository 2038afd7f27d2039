"""Runs a Hypothesis machine so that no profile, database or environment of the user's has a say."""

from collections.abc import Callable
from tempfile import TemporaryDirectory

from hypothesis import HealthCheck, Phase, Verbosity, seed, settings
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.stateful import run_state_machine_as_test

from tickspec.models.draft import Draft
from tickspec.models.machines import state_machine
from tickspec.models.model import Model
from tickspec.models.moves import Terrain
from tickspec.models.systems import System

_STEPS = 25


class _Escape(BaseException):
    """Carries an error past Hypothesis, which would take it for a failing case and run that again."""

    def __init__(self, error: Exception) -> None:
        self.error = error


def run_machine(
    system: System, terrain: Terrain, check: Callable[[Draft[Model]], None], cases: int, source: str
) -> None:
    """`check` deals with failures itself: the kit's shrinker also simplifies names, scripts and sizes."""

    def check_or_escape(draft: Draft[Model]) -> None:
        try:
            check(draft)
        except Exception as error:
            raise _Escape(error) from None

    machine = seed(source)(state_machine(system, terrain, check_or_escape))
    with TemporaryDirectory() as storage:
        set_hypothesis_home_dir(storage)
        try:
            run_state_machine_as_test(machine, settings=_settings(cases))
        except _Escape as escape:
            raise escape.error from None
        finally:
            set_hypothesis_home_dir(None)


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
