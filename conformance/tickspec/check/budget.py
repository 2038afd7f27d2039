"""How much a run does. Every bound is a count, so that one seed gives one report."""

from dataclasses import dataclass

from tickspec.check.report import Effort
from tickspec.systems import SystemDescription

_TENTHS: dict[Effort, int] = {"quick": 1, "normal": 10, "thorough": 100}


@dataclass(frozen=True)
class Budget:
    """For one system."""

    hypothesis_cases: int
    seeded_cases: int
    seeded_work: int
    """Commands put to the model, refused and replayed ones included."""
    few: bool
    """Whether the cases are so few that more of them must be special cases."""
    shrink_attempts: int
    """For one failure."""


def budget_for(system: SystemDescription, effort: Effort, *, isolated: bool) -> Budget:
    """`isolated` says that each case costs a new process."""
    tenths = _TENTHS[effort]
    work = system.seeded_work * tenths // 10
    if isolated:
        return Budget(max(1, tenths // 2), 5 * tenths, work, few=True, shrink_attempts=100)
    return Budget(2 * tenths, 200 * tenths, work, few=False, shrink_attempts=1500)
