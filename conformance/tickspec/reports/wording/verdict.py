"""The sentences that sum up a run."""

from tickspec.check.report import Options, Report
from tickspec.protocol import SYSTEMS
from tickspec.reports.wording.rule_status import owed, tally, unchecked_musts
from tickspec.reports.wording.text import counted, one_line

_WORDS = {"conforms": "Conforms", "fails": "Does not conform", "none": "No verdict"}
_REPLAY_WORDS = {"conforms": "Replay passed", "fails": "Replay failed", "none": "No verdict"}


def verdict_words(report: Report) -> str:
    return (_REPLAY_WORDS if report.options.replay else _WORDS)[report.verdict]


def backend_title(report: Report) -> str:
    name, version = one_line(report.backend.name, 60), one_line(report.backend.version, 30)
    return f"{name or 'the backend'} {version}".rstrip()


def verdict_detail(report: Report) -> str:
    """The backend, the options that narrow or sharpen the run, and the counts."""
    return f"{backend_title(report)}{_bracketed_options(report)}: {_counts(report)}."


def counts_and_options(report: Report) -> str:
    """For a place where the backend is already named."""
    return f"{_counts(report)}{_bracketed_options(report)}."


def option_flags(options: Options) -> list[str]:
    """The command-line options that differ from the defaults."""
    usual = Options()
    flags = [f"--rule {one_line(prefix)}" for prefix in options.rule]
    for name in ("only", "seed", "effort", "strict", "require_all", "fail_fast"):
        if (value := getattr(options, name)) != getattr(usual, name):
            flags.append(f"--{name.replace('_', '-')}" + ("" if value is True else f" {value}"))
    return flags


def work_done(report: Report) -> str:
    totals = report.totals
    generated = totals.hypothesis_cases + totals.seeded_cases
    kinds = {"scenario": totals.scenarios, "generated case": generated}
    cases = " and ".join(counted(number, noun) for noun, number in kinds.items() if number)
    return f"{cases or 'No case'}: {counted(totals.commands, 'command')} in {totals.seconds:.1f} s."


def _bracketed_options(report: Report) -> str:
    flags = option_flags(report.options)
    return f" ({' '.join(flags)})" if flags else ""


def _counts(report: Report) -> str:
    return _scenario_counts(report) if report.options.replay else _rule_counts(report)


def _scenario_counts(report: Report) -> str:
    failed = len(report.failures)
    counts = f"{counted(report.totals.scenarios - failed, 'scenario')} passed, {failed} failed"
    left_out = report.verdict == "fails" and not failed
    return f"{counts}, and some not run, which --require-all forbids" if left_out else counts


def _rule_counts(report: Report) -> str:
    counts = tally(report)
    parts = [f"{counted(counts['passed'], 'rule')} passed"]
    if counts["failed"]:
        parts.append(f"{counts['failed']} failed")
    if advisories := counts["advisory"]:
        parts.append(f"{advisories} {'advisory' if advisories == 1 else 'advisories'}")
    if counts["expected failure"]:
        parts.append(counted(counts["expected failure"], "expected failure"))
    if counts["stale"]:
        parts.append(f"{counts['stale']} stale")
    if report.backend.capabilities:
        unchecked = counted(len(unchecked_musts(report)), "MUST rule")
        parts.append(f"{unchecked} not checked{', which --require-all forbids' if owed(report) else ''}")
        parts += [f"`{name}` not declared" for name in SYSTEMS if name not in report.backend.capabilities]
    return ", ".join(parts)
