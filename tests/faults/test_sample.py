"""A few planted backends through whole checks. `tox -e faults` runs them all."""

import pytest

from tests.faults.score import main

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    "names",
    [
        ["SelfRemovalSkipsNextListener", "ReturnedNameIsStatic", "NestedImmediateGo"],
        ["ForcedReentrySkipsDespawn", "BufferedScopesNotCompared"],
        ["BreaksEveryAdvisory"],
        ["ThrowsOnEverythingLeftOpen"],
    ],
    ids=lambda names: names[0],
)
def test_the_score_is_met(names, capsys):
    assert main([*names, "--seeds", "1", "--jobs", "1", "--no-alone"]) == 0, capsys.readouterr().out
