"""What the kit asks a backend in order to know what else to ask. Nothing here is judged."""

from tickspec.backends.case_runner import CaseRunner
from tickspec.check.results import RunResults
from tickspec.judge import matches
from tickspec.model.names import separator_in
from tickspec.protocol import Command


def probe_footprint(runner: CaseRunner, results: RunResults) -> None:
    """Counts that are all null always agree, and that proves nothing."""
    if not {"state", "state.inspect", "state.dispose"} <= runner.greeting.capabilities:
        return
    attempt = runner.attempt([{"op": "world", "world": "w"}, {"op": "footprint", "world": "w"}])
    if matches({"value": None}, attempt.got(1)) and not attempt.breakdown:
        results.uncheckable.add("plugin.footprint")
        results.caveats["plugin.footprint"] = "the host gives none of the counts"


def label_separators(runner: CaseRunner) -> tuple[str, ...]:
    if "state.labels" not in runner.greeting.capabilities:
        return ()
    token, variant = "Weather", "credits"
    commands: list[Command] = [{"op": "define", "state": token, "variants": [variant]}]
    commands += [
        {"op": "label", "state": token, "variant": variant, "edge": edge} for edge in ("enter", "exit")
    ]
    found = (
        separator_in(outcome.get("value"), token, variant)
        for outcome in runner.attempt(commands).outcomes[1:]
    )
    return tuple(dict.fromkeys(separator for separator in found if separator is not None))
