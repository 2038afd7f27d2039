"""Expected-failure files: rule ids, one a line, with `#` comments."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec

from tickspec.check.report import Effort, Method, Options, Report
from tickspec.errors import KitError
from tickspec.spec.catalogue import find_rule
from tickspec.user_files import read_user_file

_RECORD = re.compile(r"\s*#\s*tickspec\s*:\s*((?:\w+\s*=.*)?)$", re.IGNORECASE)
_HEADING = "# Rules that this implementation is known to break. Read by `tickspec check --expect`."


class Recorded(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The run that a file was written from. Another run may miss a fault that this one found."""

    seed: int = Options().seed
    effort: Effort = Options().effort
    only: Method | Literal["all"] | None = None


@dataclass(frozen=True)
class ExpectedFailures:
    rules: frozenset[str] = frozenset()
    recorded: Recorded = Recorded()  # noqa: RUF009 - frozen
    lines: tuple[str, ...] = (_HEADING,)
    """All but the record, as they were written."""

    def judges_stale(self, options: Options) -> bool:
        recorded = self.recorded
        same_methods = options.only is None or recorded.only in (None, options.only)
        return same_methods and (options.seed, options.effort) == (recorded.seed, recorded.effort)

    def rewritten_from(self, report: Report) -> str:
        """Keeps the comments, and the entries that this run cannot call stale."""
        options = report.options
        passed = {rule.id for rule in report.rules if rule.status == "passed" and self.judges_stale(options)}
        failed = [rule.id for rule in report.rules if rule.status in ("failed", "expected-failure")]
        kept = [line for line in self.lines if _entry(line) not in passed]
        added = [f"{rule}  # {find_rule(rule).title}" for rule in failed if rule not in self.rules]
        record = f"# tickspec: seed={options.seed} effort={options.effort} only={options.only or 'all'}"
        return "\n".join([record, *kept, *added, ""])


def read_expected(path: Path) -> ExpectedFailures:
    rules, lines, recorded = set(), [], Recorded()
    for number, line in enumerate(read_user_file(path, most_mib=1).rstrip().split("\n"), 1):
        try:
            if record := _RECORD.match(line):
                recorded = _read_record(record[1])
                continue
            if entry := _entry(line):
                rules.add(find_rule(entry[:200]).id)
        except KitError as error:
            raise KitError(f"{path}, line {number}: {error}") from None
        lines.append(line.rstrip())
    return ExpectedFailures(frozenset(rules), recorded, tuple(lines))


def _entry(line: str) -> str:
    return line.partition("#")[0].strip().lower()


def _read_record(text: str) -> Recorded:
    settings = re.sub(r"\s*=\s*", "=", text.lower()).split()
    try:
        return msgspec.convert(dict(each.partition("=")[::2] for each in settings), Recorded, strict=False)
    except msgspec.ValidationError as error:
        raise KitError(f"{error}. Write it as in `# tickspec: seed=0 effort=normal`.") from None
