"""The whole specification as pytest tests. In a test module:

from tickspec.suite import *

@pytest.fixture
def tickspec_backend():
    return my_backend()  # or a command: ["node", "adapter.js"]
"""

from tickspec.suite.fixtures import tickspec_options, tickspec_processes, tickspec_session
from tickspec.suite.generated import test_generated_cases
from tickspec.suite.scenarios import scenario_tests, step_definitions, tickspec_steps

_BOUND = scenario_tests() | step_definitions()
globals().update(_BOUND)

__all__ = [
    "test_generated_cases",
    "tickspec_options",
    "tickspec_processes",
    "tickspec_session",
    "tickspec_steps",
]
__all__ += _BOUND
