"""The report as JUnit XML: a test case for each rule, red exactly where the run is."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from tickspec.check.report import Failure, Report, RuleResult
from tickspec.reports.wording.rule_status import area_of, owed, status_of
from tickspec.reports.wording.side_by_side import failing_step, side_by_side
from tickspec.reports.wording.text import log_tail, one_line, plain
from tickspec.reports.wording.verdict import backend_title, verdict_detail, verdict_words
from tickspec.spec.catalogue import load_rules

_CONTEXT = 20


@dataclass(frozen=True)
class _TestCase:
    group: str
    name: str
    mark: Literal["failure", "error", "skipped"] | None = None
    message: str = ""
    detail: str = ""


def report_as_junit(report: Report) -> bytes:
    cases = list(_test_cases(report))
    totals = {
        "tests": str(len(cases)),
        "failures": str(sum(case.mark == "failure" for case in cases)),
        "errors": str(sum(case.mark == "error" for case in cases)),
        "time": f"{report.totals.seconds:.3f}",
    }
    root = Element("testsuites", totals, name="tickspec")
    skipped = str(sum(case.mark == "skipped" for case in cases))
    suite = SubElement(root, "testsuite", totals, name=f"tickspec: {backend_title(report)}", skipped=skipped)
    properties = SubElement(suite, "properties")
    for name, value in _properties(report).items():
        SubElement(properties, "property", name=name, value=one_line(value))
    for case in cases:
        _add(case, suite)
    summary = f"{verdict_words(report)}: {verdict_detail(report)}"
    SubElement(suite, "system-out").text = plain("\n".join([*report.notes, summary]))
    indent(root)
    return b'<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, encoding="unicode").encode() + b"\n"


def _properties(report: Report) -> dict[str, str]:
    return {
        "verdict": report.verdict,
        "kit_version": report.kit_version,
        "capabilities": " ".join(report.backend.capabilities),
        "seed": str(report.options.seed),
        "effort": report.options.effort,
    }


def _add(case: _TestCase, suite: Element) -> None:
    element = SubElement(
        suite, "testcase", classname=f"tickspec.{case.group}", name=one_line(case.name), time="0"
    )
    if case.mark:
        SubElement(element, case.mark, message=one_line(case.message)).text = plain(case.detail)
    elif case.detail:
        SubElement(element, "system-out").text = plain(case.detail)


def _test_cases(report: Report) -> Iterator[_TestCase]:
    """After the rules come the things that fail a run and belong to no rule."""
    for result in report.rules:
        yield _rule_case(result, report)
    for failure in report.failures:
        if not failure.rule:
            yield _TestCase(
                "scenarios", failure.scenario, "failure", failing_step(failure), _account(failure)
            )
    if report.problem:
        detail = "\n".join([report.problem, *log_tail(report.log)])
        yield _TestCase("run", "the run reaches its end", "error", report.problem, detail)
    elif report.options.replay and report.verdict == "fails" and not report.failures:
        detail = "\n".join(report.notes)
        yield _TestCase(
            "run", "every scenario is run", "failure", "--require-all forbids leaving one out", detail
        )


def _rule_case(result: RuleResult, report: Report) -> _TestCase:
    rule = load_rules().get(result.id)
    claim = f"{result.level}: {rule.title if rule else result.id}"
    failures = [each for each in report.failures if each.rule == result.id]
    detail = "\n\n".join([*([rule.text] if rule else []), *map(_account, failures)])
    names = area_of(result.id), result.id
    match status_of(result, report):
        case "failed":
            return _TestCase(*names, "failure", claim, detail)
        case "advisory":
            return _TestCase(*names, "skipped", f"Advisory, which fails only under --strict. {claim}", detail)
        case "expected failure":
            return _TestCase(*names, "skipped", f"Expected failure. {claim}", detail)
        case "stale":
            return _TestCase(
                *names, "failure", "Expected to fail, and passed. Take it out of the --expect file."
            )
        case "not checked" if result in owed(report):
            return _TestCase(*names, "failure", f"Not checked, which --require-all forbids: {result.reason}")
        case "not checked":
            return _TestCase(*names, "skipped", f"Not checked: {result.reason}")
    return _TestCase(*names, detail=result.reason and f"Checked in part: {result.reason}")


def _account(failure: Failure) -> str:
    rows = side_by_side(failure, _CONTEXT)
    lines = [f"Probably the same cause as {failure.explained_by}.", ""] if failure.explained_by else []
    lines += [failure.gherkin.rstrip(), "", f"At: {failing_step(failure)}", "Expected:"]
    lines += [f"{'>' if row.differs else ' '} {row.expected}" for row in rows if row.expected]
    lines += ["Got:", *(f"{'>' if row.differs else ' '} {row.got}" for row in rows if row.got)]
    if failure.log:
        lines += ["The end of the adapter's log:", *log_tail(failure.log)]
    return "\n".join(lines)
