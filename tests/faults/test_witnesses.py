"""Each independently written fault differs from the baseline on its witness, and none in ordinary play."""

import pytest

from tests.faults import FAULTS, VARIANTS
from tests.faults.held_out import witnesses
from tests.faults.independent import fsm_variants, state_variants, witnesses_fsm, witnesses_state
from tests.faults.registry import Parts, PlantedBackend

BASELINE = PlantedBackend("baseline", "", (), conjunction=False, parts=Parts)
WITNESSES = witnesses_state.WITNESSES | witnesses_fsm.WITNESSES | witnesses.WITNESSES
OWN_VARIANTS = [name for name in VARIANTS if name in vars(state_variants) | vars(fsm_variants)]


def outcomes(planted, commands):
    """Without what is never compared: messages, and labels apart from which of them are equal."""
    found, labels = planted.backend().run(commands), {}
    for command, outcome in zip(commands, found, strict=True):
        outcome.get("thrown", {}).pop("message", None)
        if command["op"] == "label":
            outcome["value"] = labels.setdefault(outcome["value"], len(labels))
    return found


def is_independent(planted):
    return any(
        each.__module__.startswith(("tests.faults.independent", "tests.faults.held_out"))
        for each in (planted.parts.states, planted.parts.machine)
        if each
    )


def test_every_fault_has_a_witness():
    assert {name for name, planted in FAULTS.items() if is_independent(planted)} == set(WITNESSES)
    assert (len(WITNESSES), len(OWN_VARIANTS)) == (120, 15)


@pytest.mark.parametrize("name", WITNESSES)
def test_fault_differs_on_its_witness(name):
    commands = WITNESSES[name]
    expected = BASELINE.backend().run(commands)
    assert "nothing is named" not in str(expected)
    assert "unsupported" not in str(expected)
    assert outcomes(FAULTS[name], commands) != outcomes(BASELINE, commands)


@pytest.mark.parametrize("name", [*WITNESSES, *OWN_VARIANTS])
def test_a_planted_backend_agrees_in_ordinary_play(name):
    commands = witnesses_state.PLAIN + witnesses_fsm.PLAIN
    assert outcomes((FAULTS | VARIANTS)[name], commands) == outcomes(BASELINE, commands)
