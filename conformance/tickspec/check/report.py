"""What a run found. These types are also format 1 of the JSON report, so a new field needs a default."""

from typing import Literal

import msgspec

from tickspec.diagnose.failure import Failure as Failure
from tickspec.diagnose.failure import Method as Method

FORMAT = 1

Effort = Literal["quick", "normal", "thorough"]
Status = Literal["passed", "failed", "expected-failure", "not-checked"]
Verdict = Literal["conforms", "fails", "none"]

EXIT_STATUS: dict[Verdict, int] = {"conforms": 0, "fails": 1, "none": 2}


class Options(msgspec.Struct, frozen=True):
    seed: int = 0
    effort: Effort = "normal"
    strict: bool = False
    rule: tuple[str, ...] = ()
    """Prefixes of the rule ids to check. Empty means all."""
    only: Method | None = None
    require_all: bool = False
    fail_fast: bool = False
    replay: bool = False
    """Whether the run was of a user's scenarios, and not of the specification."""


class BackendInfo(msgspec.Struct, frozen=True):
    name: str = ""
    version: str = ""
    capabilities: tuple[str, ...] = ()


class RuleResult(msgspec.Struct, frozen=True):
    id: str
    level: Literal["MUST", "SHOULD"]
    status: Status
    reason: str = ""
    """Why the rule was not checked, or was checked only in part."""


class Totals(msgspec.Struct):
    scenarios: int = 0
    hypothesis_cases: int = 0
    seeded_cases: int = 0
    commands: int = 0
    seconds: float = 0.0


class Report(msgspec.Struct, frozen=True, kw_only=True):
    format: int
    kit_version: str
    verdict: Verdict
    options: Options
    backend: BackendInfo
    rules: list[RuleResult]
    """Every rule of the specification, in its order."""
    failures: list[Failure]
    """At most one for each rule in a check, starting with the one that best explains the rest."""
    totals: Totals
    stale: list[str] = []
    """Rules that were expected to fail, and passed."""
    notes: list[str] = []
    """Warnings, and limits that the run met."""
    problem: str = ""
    """Why the run ended early or has no verdict, and what to do next."""
    log: str = ""
    """The end of the adapter's log, where `problem` is the backend's."""
