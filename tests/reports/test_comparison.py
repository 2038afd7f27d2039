import re

import pytest
from msgspec.structs import replace

from tests.reports.samples import CONTROLS, MARKUP, failure, printed, report, report_saying, words
from tickspec.check.report import BackendInfo, Options, RuleResult
from tickspec.reports.terminal.comparison import print_comparison
from tickspec.reports.wording.matrix import column_labels, sections


def test_differences_come_first_and_agreement_last():
    gaps = {"define.token": "x", "error.codes": "x"}
    one = report(failure("fsm.go"), failure("callback.order"), unchecked=gaps, name="one")
    two = report(
        failure("callback.order"), unchecked={"error.codes": "x"}, name="two", options=Options(strict=True)
    )
    assert words(printed(print_comparison, [one, two])) == (
        "[1] one. Does not conform: 85 rules passed, 1 failed, 1 advisory, 2 MUST rules not checked. "
        "[2] two. Does not conform: 87 rules passed, 1 failed, 1 MUST rule not checked (--strict). "
        "Where they differ (1 rule) rule level one two fsm.go MUST failed passed "
        "Broken wherever checked (1 rule) rule level one two callback.order SHOULD advisory failed "
        "Passed, but not checked everywhere (1 rule) rule level one two define.token MUST not checked passed "
        "Checked nowhere (1 rule) rule level one two error.codes MUST not checked not checked "
        "Passed everywhere (85 rules)"
    )


def test_reports_that_agree_are_said_to():
    assert "No rule passes in one report and fails in another." in printed(
        print_comparison, [report(), report()]
    )


@pytest.mark.parametrize(
    ("other", "labels"),
    [
        (report(name="other"), ["engine", "other"]),
        (report(backend=BackendInfo("engine", "0.4")), ["engine 0.3", "engine 0.4"]),
        (report(options=Options(seed=5)), ["engine 0.3", "engine 0.3 --seed 5"]),
        (report(), ["engine #1", "engine #2"]),
        (report(backend=BackendInfo()), ["engine", "unnamed"]),
    ],
)
def test_namesakes_are_told_apart(other, labels):
    assert column_labels([report(), other]) == labels


def test_a_rule_that_only_some_reports_hold_has_its_line():
    newer = replace(report(), rules=[*report().rules, RuleResult("net.rollback", "MUST", "failed")])
    (line,) = sections([report(), newer])["Broken wherever checked"]
    assert line.rule == "net.rollback"
    assert [(cell.status, cell.reason) for cell in line.cells] == [
        ("not checked", "not in this report"),
        ("failed", ""),
    ]


def test_many_reports_go_in_several_tables_that_fit():
    reports = [report(failure(), name="broken"), *(report(name=f"engine-number-{n}") for n in range(9))]
    text = printed(print_comparison, reports)
    heads = re.findall(r"^rule +level +(.*)", text, re.MULTILINE)
    assert len(heads) > 1
    assert " ".join(heads).split() == [f"[{n}]" for n in range(1, 11)]
    assert "[10] engine-number-8. Conforms" in text
    assert max(map(len, text.splitlines())) <= 80


def test_a_backends_text_is_inert():
    text = printed(print_comparison, [report_saying(f"[/b]{CONTROLS}{MARKUP}"), report()], encoding="ascii")
    assert text.replace("\n", "").isprintable()
    assert r"[/b]\u001b[2J" in text
