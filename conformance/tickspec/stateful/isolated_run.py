"""Runs a Hypothesis machine so that no profile, database or environment of the user's has a say."""

from collections.abc import Callable
from tempfile import TemporaryDirectory

from hypothesis import HealthCheck, Phase, Verbosity, seed, settings
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.stateful import run_state_machine_as_test

from tickspec.model.base import Model
from tickspec.model.case_builder import CaseBuilder, GeneratorConfig
from tickspec.stateful.machines import state_machine
from tickspec.systems import SystemDescription

_STEPS = 25


class _Escape(BaseException):
    """Carries an error past Hypothesis, which would take it for a failing case and run that again."""

    def __init__(self, error: Exception) -> None:
        self.error = error


def run_machine(
    system: SystemDescription,
    config: GeneratorConfig,
    check: Callable[[CaseBuilder[Model]], None],
    cases: int,
    source: str,
) -> None:
    """`check` deals with failures itself: the kit's shrinker also simplifies names, scripts and sizes."""

    def check_or_escape(builder: CaseBuilder[Model]) -> None:
        try:
            check(builder)
        except Exception as error:
            raise _Escape(error) from None

    machine = seed(source)(state_machine(system, config, check_or_escape))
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
