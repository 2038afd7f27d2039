"""Expected-failure files: what an implementation is known to fail, one entry a line."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

import msgspec

from tickspec.check.report import Effort, Method, Options, Report
from tickspec.diagnose.failure import Evidence
from tickspec.diagnose.symptoms import Manner, manner_of
from tickspec.errors import KitError
from tickspec.shrink.renaming import odd_names
from tickspec.spec.catalogue import find_rule
from tickspec.spec.steps.text import visible
from tickspec.user_files import read_user_file

_HEADING = "# What this implementation is known to fail. Read by `tickspec check --expect`."
_RECORD = re.compile(r"\s*#\s*tickspec\s*:\s*((?:\w+\s*=.*)?)$", re.IGNORECASE)
_TEXT = r'"(?:[^"\\]|\\.)*+"'
_UNCOMMENTED = re.compile(rf"(?:{_TEXT}|[^#])*+")
_DETAILS = re.compile(
    rf"""(?: (?P<scenario>{_TEXT}) (?: \s* step \s* (?P<step>[0-9]{{1,6}}) )?
           | (?P<source>generated|hypothesis) )
         (?: \s* (?P<manner>{"|".join(get_args(Manner))})
             (?(source) (?: \s+ at \s+ (?P<op>[a-z]+) (?: \s+ with (?P<names> (?:\s*{_TEXT})+ ) )? )? ) )?""",
    re.IGNORECASE | re.VERBOSE,
)

# Checks that the first release had under another rule. Its files name that rule, by a bare id.
MOVED_FROM = {
    ("error.invalid-variant", "A special word is a variant only where it was listed"): "define.any-text",
    ("pipeline.token-order", "Names that look like numbers are not sorted like numbers"): "define.any-text",
    ("fsm.build-unknown", "A special word is no state unless it was declared"): "fsm.any-text",
    ("fsm.unknown-target", 'The machine is sent to "CHASE"'): "fsm.any-text",
    ("fsm.unknown-target", 'The machine is sent to "constructor"'): "fsm.any-text",
    ("fsm.unknown-target", "An update returns a special word"): "fsm.any-text",
    ("fsm.is", "A name in other letter case is not the name"): "fsm.any-text",
}


@dataclass(frozen=True)
class Entry:
    """A part that is left out stands for any, except that only a bare id or `crash` excuses a crash."""

    rule: str
    source: str = ""
    """`scenario`, `generated` or `hypothesis`. Empty for a bare id, which excuses the whole rule."""
    scenario: str = ""
    step: int = 0
    manner: str = ""
    op: str = ""
    """For a generated case, the command that fails once it is shrunk."""
    names: tuple[str, ...] = ()
    """The odd names that are left in it."""

    def __str__(self) -> str:
        words = [self.rule, _quoted(self.scenario) if self.source == "scenario" else self.source]
        words += [f"step {self.step}" if self.step else "", self.manner, f"at {self.op}" if self.op else ""]
        return " ".join(filter(None, [*words, *(["with", *map(_quoted, self.names)] if self.names else ())]))

    def is_about(self, scenario: str) -> bool:
        return self.source == "scenario" and self.scenario.lower().split() == scenario.lower().split()

    def excuses(self, seen: "Entry", *, exactly: bool) -> bool:
        """Unless `exactly`, an entry for one generated case stands for any, as another seed finds another."""
        if not self.source:
            return self.rule in (seen.rule, MOVED_FROM.get((seen.rule, seen.scenario)))
        if self.rule != seen.rule or (self.manner == "crash") != (seen.manner == "crash"):
            return False
        same_manner = self.manner in ("", seen.manner)
        if "scenario" in (self.source, seen.source):
            is_same = seen.source == "scenario" and self.is_about(seen.scenario)
            return is_same and self.step in (0, seen.step) and same_manner
        return not exactly or (
            same_manner and (not self.op or (self.op, self.names) == (seen.op, seen.names))
        )


def entry_for(evidence: Evidence) -> Entry:
    failure = evidence.failure
    if failure.found_by == "scenarios":
        return Entry(failure.rule, "scenario", failure.scenario, failure.step_number, manner_of(failure))
    return Entry(
        failure.rule,
        "hypothesis" if failure.found_by == "hypothesis" else "generated",
        manner=manner_of(failure),
        op=failure.commands[-1]["op"],
        names=tuple(sorted(odd_names(failure.commands))),
    )


class Recorded(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The run that a file was written from. Another run may miss a fault that this one found."""

    seed: int = Options().seed
    effort: Effort = Options().effort
    only: Method | Literal["all"] | None = None


@dataclass(frozen=True)
class ExpectedFailures:
    entries: tuple[Entry, ...] = ()
    recorded: Recorded = Recorded()  # noqa: RUF009 - frozen
    lines: tuple[str, ...] = (_HEADING,)
    """All but the record, as they were written."""

    @property
    def rules(self) -> frozenset[str]:
        return frozenset(entry.rule for entry in self.entries)

    def excuses(self, evidence: Evidence) -> bool:
        if not self.entries:
            return False
        seen = entry_for(evidence)
        return any(entry.excuses(seen, exactly=evidence.is_from_fixed_cases) for entry in self.entries)

    def judges_stale(self, options: Options) -> bool:
        """Whether a run would find again what the recorded one found with generated cases."""
        recorded = self.recorded
        same_methods = options.only is None or recorded.only in (None, options.only)
        return same_methods and (options.seed, options.effort) == (recorded.seed, recorded.effort)

    def rewritten_from(self, report: Report) -> str:
        """Keeps bare ids that still fail, comments, and the entries that this run has no word on."""
        options, seen = report.options, list(filter(None, map(_read_entry, report.entries)))
        statuses = {rule.id: rule.status for rule in report.rules}
        # A run of one source leaves a wider record standing. Any other becomes the record.
        is_narrower = options.only is not None and self.recorded.only not in (None, options.only)
        recorded = (
            self.recorded if is_narrower else Recorded(options.seed, options.effort, options.only or "all")
        )
        lines: list[str] = []
        for line in self.lines:
            entry = _read_entry(line)
            if entry is None or not _is_outdated(
                entry, seen, options, statuses[entry.rule], is_narrower=is_narrower
            ):
                lines.append(line)
            elif statuses[entry.rule] != "passed" and (comment := _split(line)[1]):
                lines.append(comment)
        kept = list(filter(None, map(_read_entry, lines)))
        for entry in seen:
            if not any(each.excuses(entry, exactly=True) for each in kept):
                _insert(entry, lines)
        record = f"# tickspec: seed={recorded.seed} effort={recorded.effort} only={recorded.only}"
        return "\n".join([record, *lines, ""])


def _is_outdated(
    entry: Entry, seen: list[Entry], options: Options, status: str, *, is_narrower: bool
) -> bool:
    if status == "not-checked" or any(entry.excuses(each, exactly=True) for each in seen):
        return False
    if entry.source == "scenario":
        return options.only in (None, "scenarios")
    return not is_narrower and not (entry.source and options.only == "scenarios")


def _insert(entry: Entry, lines: list[str]) -> None:
    """After the other entries of its rule, or else at the end, under the rule's title."""
    own = [at for at, line in enumerate(lines) if line.lower().split()[:1] == [entry.rule]]
    if own:
        lines.insert(own[-1] + 1, str(entry))
    else:
        lines += ["", f"# {find_rule(entry.rule).title}", str(entry)]


def read_expected(path: Path) -> ExpectedFailures:
    entries, lines, recorded = [], [], Recorded()
    for number, line in enumerate(read_user_file(path, most_mib=1).rstrip().split("\n"), 1):
        try:
            if record := _RECORD.match(line):
                recorded = _read_record(record[1])
                continue
            if entry := _read_entry(line):
                entries.append(entry)
        except KitError as error:
            raise KitError(f"{path}, line {number}: {error}") from None
        lines.append(line.rstrip())
    return ExpectedFailures(tuple(dict.fromkeys(entries)), recorded, tuple(lines))


def _split(line: str) -> tuple[str, str]:
    """The entry and the comment."""
    match = _UNCOMMENTED.match(line)
    assert match
    return match[0].strip(), line[match.end() :]


def _read_entry(line: str) -> Entry | None:
    if not (words := _split(line)[0].split(maxsplit=1)):
        return None
    rule = find_rule(words[0][:200].lower()).id
    if len(words) == 1:
        return Entry(rule)
    if not (found := _DETAILS.fullmatch(words[1])):
        raise KitError(
            f"After {rule}, give a scenario's name in straight double quotes, or the word `generated`, or "
            "nothing. Start a comment with `#`. `--write-expect FILE` writes such lines."
        )
    return Entry(
        rule,
        (found["source"] or "scenario").lower(),
        "".join(_texts(found["scenario"])),
        int(found["step"] or 0),
        (found["manner"] or "").lower(),
        (found["op"] or "").lower(),
        tuple(sorted(_texts(found["names"]))),
    )


def _texts(quoted: str | None) -> Iterator[str]:
    for text in re.findall(_TEXT, quoted or ""):
        try:
            yield json.loads(text, strict=False)
        except ValueError:
            raise KitError(f"{text[:200]} is not a JSON string. Write a backslash as two.") from None


def _quoted(text: str) -> str:
    return visible(json.dumps(text, ensure_ascii=False))


def _read_record(text: str) -> Recorded:
    settings = re.sub(r"\s*=\s*", "=", text.lower()).split()
    try:
        return msgspec.convert(dict(each.partition("=")[::2] for each in settings), Recorded, strict=False)
    except msgspec.ValidationError as error:
        raise KitError(f"{error}. Write it as in `# tickspec: seed=0 effort=normal`.") from None
