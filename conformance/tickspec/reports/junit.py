"""The report as JUnit XML: a test case for each rule or replayed scenario, red exactly where the run is."""

import shlex
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from tickspec.check.report import Failure, Report, RuleResult
from tickspec.reports.wording.findings import failure_remarks, failure_title, incident_title
from tickspec.reports.wording.rule_status import area_of, forbidden_gaps, required_but_unchecked, status_of
from tickspec.reports.wording.side_by_side import failing_step, reproduction, side_by_side
from tickspec.reports.wording.text import log_tail, one_line, plain
from tickspec.reports.wording.verdict import backend_title, verdict_detail, verdict_words
from tickspec.spec.catalogue import load_rules

_CONTEXT = 20
_Mark = Literal["failure", "error", "skipped"]


@dataclass(frozen=True)
class _TestCase:
    group: str
    name: str
    mark: _Mark | None = None
    message: str = ""
    detail: str = ""


def report_as_junit(report: Report) -> bytes:
    cases = list(_with_unique_names(_test_cases(report)))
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
    SubElement(suite, "system-out").text = plain("\n".join([*report.covered, *report.notes, summary]))
    if report.log:
        SubElement(suite, "system-err").text = "\n".join(log_tail(report.log))
    indent(root)
    return b'<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, encoding="unicode").encode() + b"\n"


def _properties(report: Report) -> dict[str, str]:
    return {
        "verdict": report.verdict,
        "kit_version": report.kit_version,
        "capabilities": " ".join(report.backend.capabilities),
        "lacks": " ".join(report.backend.lacks),
        "limits": " ".join(f"{key}={size}" for key, size in report.backend.limits.items()),
        "command": shlex.join(report.backend.command),
        "seed": str(report.options.seed),
        "effort": report.options.effort,
    }


def _add(case: _TestCase, suite: Element) -> None:
    element = SubElement(suite, "testcase", classname=f"tickspec.{case.group}", name=case.name, time="0")
    if case.mark:
        SubElement(element, case.mark, message=one_line(case.message)).text = plain(case.detail)
    elif case.detail:
        SubElement(element, "system-out").text = plain(case.detail)


def _test_cases(report: Report) -> Iterator[_TestCase]:
    """After the rules, or a replay's scenarios, come the things that fail a run and belong to no rule."""
    if report.options.replay:
        yield from _scenario_cases(report)
    else:
        yield from (_rule_case(result, report) for result in report.rules)
    for incident in report.incidents:
        mark: _Mark = "failure" if incident.kind == "log line" else "error"
        detail = "\n\n".join(filter(None, [incident.what, incident.gherkin.rstrip(), _log(incident.log)]))
        yield _TestCase("run", incident_title(incident), mark, incident.what, detail)
    if gaps := ", ".join(forbidden_gaps(report)):
        yield _TestCase("run", "the check is whole", "failure", f"--require-all forbids this: {gaps}")
    if report.problem:
        detail = "\n".join([report.problem, *log_tail(report.log)])
        yield _TestCase("run", "the run reaches its end", "error", report.problem, detail)


def _with_unique_names(cases: Iterable[_TestCase]) -> Iterator[_TestCase]:
    """CI servers show only one of the tests that share a name."""
    taken: set[str] = set()
    repeats: Counter[str] = Counter()
    for case in cases:
        name = written = one_line(case.name).strip() or "unnamed"
        while name in taken:
            repeats[written] += 1
            name = f"{written} ({repeats[written] + 1})"
        taken.add(name)
        yield replace(case, name=name)


def _scenario_cases(report: Report) -> Iterator[_TestCase]:
    failures = iter(report.failures)
    is_forbidden = report.options.require_all and report.verdict == "fails" and not report.problem
    for each in report.scenarios:
        names = "scenarios", each.name
        if each.status == "failed":
            failure = next(failures)
            yield _TestCase(*names, "failure", failing_step(failure), _account(failure, report))
        elif each.status == "passed":
            yield _TestCase(*names)
        elif is_forbidden and not (report.options.fail_fast and report.failures):
            yield _TestCase(*names, "failure", f"Not run, which --require-all forbids: {each.reason}")
        else:
            yield _TestCase(*names, "skipped", f"Not run: {each.reason}")


def _rule_case(result: RuleResult, report: Report) -> _TestCase:
    rule = load_rules().get(result.id)
    failures = [each for each in report.failures if each.rule == result.id]
    claim = f"{result.level}: {(failures and failure_title(failures[0])) or result.id}"
    detail = "\n\n".join([*([rule.text] if rule else []), *(_account(each, report) for each in failures)])
    names = area_of(result.id), result.id
    match status_of(result, report):
        case "failed":
            return _TestCase(*names, "failure", claim, detail)
        case "advisory":
            return _TestCase(*names, "skipped", f"Advisory, which fails only under --strict. {claim}", detail)
        case "expected failure":
            return _TestCase(*names, "skipped", f"Expected failure. {claim}", detail)
        case "stale":
            entries = [each for each in report.stale_entries if each.split()[0].rstrip(":") == result.id]
            message = "Expected to fail, and passed. Take it out of the --expect file."
            return _TestCase(*names, "failure", message, "\n".join(entries))
        case "passed" if result in required_but_unchecked(report):
            message = f"Checked in part, which --require-all forbids: {result.reason}"
            return _TestCase(*names, "failure", message)
        case "not checked" if result in required_but_unchecked(report):
            return _TestCase(*names, "failure", f"Not checked, which --require-all forbids: {result.reason}")
        case "not checked":
            return _TestCase(*names, "skipped", f"Not checked: {result.reason}")
    return _TestCase(*names, detail=result.reason and f"Checked in part: {result.reason}")


def _account(failure: Failure, report: Report) -> str:
    rows = side_by_side(failure, _CONTEXT)
    lines = [f"Check the adapter first: {hint}" for hint in report.hints]
    lines += [f"Probably the same cause as {failure.explained_by}.", ""] if failure.explained_by else []
    lines += [reproduction(failure), "", f"At: {failing_step(failure)}", "Expected:"]
    lines += [f"{'>' if row.differs else ' '} {row.expected}" for row in rows if row.expected]
    lines += ["Got:", *(f"{'>' if row.differs else ' '} {row.got}" for row in rows if row.got)]
    return "\n".join([*lines, *failure_remarks(failure, report), _log(failure.log)]).rstrip()


def _log(log: str) -> str:
    return "\n".join(["The end of the adapter's log:", *log_tail(log)]) if log else ""
