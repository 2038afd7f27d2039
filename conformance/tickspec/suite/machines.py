"""The two state machines as Hypothesis tests.

They are functions, since a `TestCase` cannot take a `tickspec_backend` that has parameters.
"""

from collections.abc import Callable
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.stateful import run_state_machine_as_test

from tickspec.backends.session import Session
from tickspec.check.report import Options
from tickspec.stateful import FsmMachine, WorldStateMachine
from tickspec.suite.verdicts import kit_errors_explained, skip_unless_declared

_QUICK_EXAMPLES = 10


def _test_of(public: type[WorldStateMachine | FsmMachine]) -> Callable[..., None]:
    def test(tickspec_session: Session, tickspec_options: Options) -> None:
        attributes = {"backend": tickspec_session, "strict": tickspec_options.strict}
        machine = type(public.__name__, (public,), attributes)
        with kit_errors_explained():
            skip_unless_declared(tickspec_session, {public.system})
            run_state_machine_as_test(machine, settings=_settings(tickspec_options))

    # What Hypothesis's plugin looks for: the first for its statistics, the second in a test with parameters.
    vars(test).update(is_hypothesis_test=True, hypothesis=SimpleNamespace(inner_test=test))
    # Each example resets the backend itself, so it needs no fixtures of its own.
    unshared = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
    return pytest.mark.hypothesis(unshared(test))


def _settings(options: Options) -> settings:
    """Those of the profile. A quick effort lowers the number of examples, unless the profile has set it."""
    examples = settings().max_examples
    if options.effort == "quick" and examples == settings.get_profile("default").max_examples:
        examples = _QUICK_EXAMPLES
    return settings(max_examples=examples, deadline=None, suppress_health_check=list(HealthCheck))


test_world_state_machine = _test_of(WorldStateMachine)
test_fsm_machine = _test_of(FsmMachine)
