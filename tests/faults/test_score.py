"""The score counts what the kit reported, and names what fell short."""

import pytest

from tests.faults.score import Result, Run, fault_lines, method_line, parse, variant_lines
from tickspec.check.report import Options


def result(name, verdict, failed=(), commands=5):
    return Result(Run(name, Options()), verdict, dict(failed), list(failed), commands, "")


CAUGHT = result("ForceIgnored", "fails", {"pipeline.force": "MUST"})
MISSED = result("FifthCode", "conforms")


def test_a_fault_caught_and_rightly_blamed_meets_every_line():
    assert [line.met for line in fault_lines([CAUGHT])] == [True, True, True, True]


def test_a_miss_a_wrong_blame_two_findings_and_a_long_reproduction_each_fail_their_line():
    blamed = result("ForceIgnored", "fails", {"scope.exit": "MUST", "pipeline.force": "MUST"}, commands=13)
    caught, blame, findings, length = fault_lines([blamed, MISSED])
    assert not any(line.met for line in (caught, blame, findings, length))
    assert findings.details == ["ForceIgnored: scope.exit, pipeline.force"]
    assert caught.details == ["FifthCode: There is a fifth code."]
    assert blame.details == ["ForceIgnored: blamed scope.exit, breaks pipeline.force"]


@pytest.mark.parametrize(
    ("run", "met"),
    [
        (result("NestedImmediateGo", "conforms", {"fsm.run-to-completion": "SHOULD"}), [True, True]),
        (result("NestedImmediateGo", "conforms"), [True, False]),
        (result("Sound", "fails", {"fsm.go": "MUST"}), [False, True]),
        (result("Sound", "conforms", {"callback.order": "SHOULD"}), [False, True]),
        (result("Sound", "none"), [False, True]),
    ],
)
def test_a_variant_must_conform_and_get_its_advisories(run, met):
    assert [line.met for line in variant_lines([run])] == met


def test_a_method_lists_the_rules_whose_faults_it_missed():
    line = method_line("seeded", ["pipeline.force", "error.codes"], [CAUGHT, MISSED])
    assert (line.met, line.details) == (False, ["error.codes"])


def test_an_unknown_name_is_a_usage_error(capsys):
    with pytest.raises(SystemExit, match="2"):
        parse(["NoSuchFault"])
    assert "--list" in capsys.readouterr().err
