"""The contestants do the same work. Run with `pytest tests/benchmarks`."""

import pytest

from tests.benchmarks.machines import BUILDERS, DT, Guard, switching, ticking


@pytest.mark.parametrize("build", BUILDERS.values(), ids=list(BUILDERS))
def test_each_machine_calls_the_same_hooks(build):
    guard = Guard()
    ticking(build, guard, 4).run()
    switching(build, guard, 6).run()
    assert (guard.walked, guard.exits, guard.entries) == (4 * DT, 6, 6)
    guard.sees_player = True
    ticking(build, guard, 1).run()
    assert (guard.exits, guard.entries) == (7, 7)
    guard.sees_player, guard.hp = False, 0
    ticking(build, guard, 1).run()
    assert (guard.exits, guard.entries) == (8, 7)
