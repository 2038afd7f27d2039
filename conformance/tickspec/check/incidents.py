"""Describes what went wrong without a rule to blame: what did not recur, and lines in the log."""

from bisect import bisect_left
from collections.abc import Sequence

from tickspec.backends.case_runner import Attempt, CaseRunner, Commands, LoggedLine, UnrepeatedError
from tickspec.check.probes import case_in_the_model
from tickspec.check.report import Incident
from tickspec.diagnose.finding import Finding
from tickspec.judge import ANYTHING, Case
from tickspec.model.base import Model
from tickspec.model.case_builder import CaseBuilder
from tickspec.shrink.shrinker import LARGE_SIZE, Shrinker
from tickspec.shrink.sizes import largest_size
from tickspec.spec.printing import case_as_gherkin

_SHRINK_ATTEMPTS = 200


def unrepeated_incident(error: UnrepeatedError) -> Incident:
    what = error.what
    key, amount = max(
        (largest_size(case_in_the_model(case)) for case in error.cases), key=lambda size: size[1]
    )
    if error.kind == "hang" and amount > LARGE_SIZE:
        what += (
            f' It had {amount:,} {key}. If it is slow with so many, declare fewer in the "limits" of `hello`.'
        )
    if len(error.cases) > 1:
        what += f" That was in one of {len(error.cases)} cases that were sent together."
    return Incident(error.kind, what, list(map(list, error.cases)), _as_gherkin(error.cases), error.log)


def log_incident(logged: LoggedLine) -> Incident:
    when = {0: "as the backend started or ended", 1: "in this case"}.get(len(logged.cases), "in these cases")
    what = f"The first came {when}: {logged.line}"
    return Incident("log line", what, list(map(list, logged.cases)), _as_gherkin(logged.cases), logged.log)


def with_shortest_case(logged: LoggedLine, runner: CaseRunner) -> LoggedLine:
    """Unchanged where none of its cases makes the backend log a match again."""
    session, shortest = runner.session, logged

    def logs(commands: Commands) -> bool:
        nonlocal shortest
        # The lines of these repeats are not counted.
        quiet = CaseRunner(session)
        quiet.troubles.first_match = None
        quiet.attempt(commands)
        shortest = quiet.troubles.first_match or shortest
        return quiet.troubles.first_match is not None

    def judge(builder: CaseBuilder[Model]) -> Finding | None:
        return Finding(builder, Attempt([]), None) if logs(builder.commands) else None

    if case := next(filter(logs, logged.cases), None):
        length = bisect_left(range(len(case)), True, lo=1, key=lambda end: logs(case[:end]))
        if finding := judge(case_in_the_model(case[:length])):
            Shrinker(judge, finding, _SHRINK_ATTEMPTS // 10 if runner.isolated else _SHRINK_ATTEMPTS).shrink()
    return shortest


def _as_gherkin(cases: Sequence[Commands]) -> str:
    """One feature, which expects of each command what the MUST rules do."""
    features = []
    for number, commands in enumerate(cases, 1):
        builder = case_in_the_model(commands)
        is_predicted = len(builder.commands) == len(commands)
        expected = (
            [each.must() for each in builder.predictions] if is_predicted else [ANYTHING] * len(commands)
        )
        features.append(case_as_gherkin(Case(list(commands), expected), None, f"Case {number}"))
    return "".join([*features[:1], *(feature.partition("\n")[2] for feature in features[1:])])
