"""What a command comes to: a value, an error, or a value that is compared with earlier ones."""

from collections.abc import Sequence

from tickspec.judge import DiffersFrom, Expectation, SameAs
from tickspec.protocol import Command
from tickspec.spec.steps.known_names import KnownNames
from tickspec.spec.steps.phrase import Phrase, Record, read_any, write_any
from tickspec.spec.steps.text import StepError
from tickspec.spec.steps.vocabulary import CLAIMS, ERRORS, FACTS


def read_failure(record: Record) -> Record:
    """The outcome that a `failure` phrase stands for."""
    error = read_any(ERRORS, record["error"], "error")[1]
    others = error.pop("others", {})
    if not isinstance(others, dict):
        raise StepError('After "with" comes a JSON object that has further keys of the error.')
    return {record["key"]: error | others}


def write_failure(phrases: Sequence[Phrase], outcome: Record) -> str | None:
    """None unless the outcome is one error and nothing else."""
    key, error = next(iter(outcome.items()), ("", None))
    if len(outcome) != 1 or key not in ("error", "thrown") or not isinstance(error, dict):
        return None
    heading = next(({each: error[each]} for each in ("tag", "code") if isinstance(error.get(each), str)), {})
    others = {name: part for name, part in error.items() if name not in heading}
    exact = None if "others" in error else write_any(ERRORS, error)
    words = exact or write_any(ERRORS, {**heading, "others": others})
    return write_any(phrases, {"step": "failure", "key": key, "error": words})


def write_fact(command: Command, result: Record, names: KnownNames) -> str | None:
    """One step that both sends the command and gives its value, where there is one."""
    return write_any(FACTS, command | result, names.implied(command)) if result.keys() == {"value"} else None


def write_result(result: Record) -> str | None:
    """`result` is an outcome without its trace."""
    return write_failure(CLAIMS, result) or write_any(CLAIMS, {**result, "step": "result"})


def compared_value(command: Command, how: str, count: int, earlier: Sequence[Command]) -> Expectation:
    """What a comparison expects. None where there is nothing to compare with."""
    if how == "same":
        places = [at for at, other in enumerate(earlier) if other == command]
        return SameAs(places[count - 1]) if count <= len(places) else None
    firsts: dict[tuple[str, ...], int] = {}
    for at, other in enumerate(earlier):
        if other["op"] == command["op"] and other != command:
            firsts.setdefault((other["state"], other["edge"], other["variant"]), at)
    return DiffersFrom(list(firsts.values()))
