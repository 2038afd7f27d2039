"""The specification, a report and a comparison, each as one self-contained page."""

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from tickspec import __version__
from tickspec.check.report import Report
from tickspec.reports.html import markup
from tickspec.reports.html.outline import chapters
from tickspec.reports.terminal.rules import argument_lines
from tickspec.reports.wording import matrix, rule_status, verdict
from tickspec.reports.wording.side_by_side import failing_step, reproduction
from tickspec.reports.wording.text import counted, log_tail, plain
from tickspec.reports.wording.timeline import timeline
from tickspec.spec.catalogue import load_rules


def spec_page() -> str:
    return _render("spec.html", ["spec.css"])


def report_page(report: Report) -> str:
    statuses = {result.id: rule_status.status_of(result, report) for result in report.rules}
    return _render(
        "report.html",
        ["spec.css", "report.css"],
        report=report,
        statuses=statuses,
        results={result.id: result for result in report.rules},
    )


def comparison_page(reports: Sequence[Report]) -> str:
    columns = list(zip(matrix.column_labels(reports), reports, strict=True))
    return _render("comparison.html", ["comparison.css"], columns=columns, sections=matrix.sections(reports))


def _render(template: str, styles: list[str], **values: object) -> str:
    environment = Environment(
        loader=PackageLoader("tickspec.reports.html"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_printable,
    )
    environment.filters.update(
        prose=markup.prose,
        phrase=markup.phrase,
        with_names=markup.with_names,
        gherkin=markup.gherkin,
        argument_lines=argument_lines,
        counted=counted,
        failing_step=failing_step,
        reproduction=reproduction,
        log_tail=log_tail,
        timeline=timeline,
    )
    script = _asset("filter.js")
    environment.globals.update(
        version=__version__,
        chapters=chapters(),
        rules=load_rules(),
        rule_status=rule_status,
        verdict=verdict,
        style=Markup().join(map(_asset, ["page.css", *styles])),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )
    return environment.get_template(template).render(values) + "\n"


def _printable(value: object) -> object:
    return plain(value) if type(value) is str else value


def _asset(name: str) -> Markup:
    return Markup((files("tickspec.reports.html") / "templates" / name).read_text(encoding="utf-8"))
