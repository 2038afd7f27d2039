"""Commands, expectations and outcomes in the vocabulary's words, for reports."""

from collections.abc import Iterable
from typing import Any

from tickspec.judge import ANYTHING, DiffersFrom, SameAs
from tickspec.protocol import Command
from tickspec.spec.narrating import definition_records, write_step
from tickspec.spec.steps.cast import Cast
from tickspec.spec.steps.phrase import Record
from tickspec.spec.steps.results import write_fact, write_result
from tickspec.spec.steps.scripts import write_behaviour
from tickspec.spec.steps.text import as_json, visible
from tickspec.spec.steps.traces import TraceWriter, without_nulls
from tickspec.spec.steps.vocabulary import CALLS_HOOKS, READS

_GIVE_A_VALUE = frozenset(phrase.fixed["op"] for phrase in READS)


def describe_command(command: Command) -> str:
    """One line. The first world, the first machine and the usual context go unnamed, as in a scenario."""
    cast = Cast()
    if command["op"] == "machine":
        return ", and ".join(write_step(record, cast) for record in definition_records(command))
    if command["op"] == "hook" and command.keys() != {"op", "hook"}:
        behaviour, _ = write_behaviour(command, cast, inline=True)
        return write_step({"op": "hook", "hook": command["hook"], "behaviour": behaviour}, cast)
    return write_step(command, cast)


def describe_outcome(outcome: Any, command: Command, earlier: Iterable[Command] = ()) -> list[str]:
    """A line for each entry of the trace, then one for the result.

    `outcome` is an expectation, whatever a backend has answered, or `{"breakdown": cause}`. With the
    `earlier` commands of the case, what a function's action comes to is told by that action.
    """
    if outcome == ANYTHING:
        return ["anything may happen"]
    outcome = {} if outcome == [] else outcome
    if not isinstance(outcome, dict):
        return [f"the backend reports {as_json(outcome)}"]
    cast = Cast()
    for each in earlier:
        cast.note(each)
    result = {key: part for key, part in outcome.items() if key != "trace"}
    trace = outcome.get("trace") or []
    if trace == ANYTHING:
        calls = ["any calls may be made"] if command["op"] in CALLS_HOOKS else []
    else:
        calls = list(TraceWriter(cast).lines(trace if isinstance(trace, list) else [trace]))
    return [*calls, _result(result, command, cast)]


def _result(result: Record, command: Command, cast: Cast) -> str:
    given = {key: part for key, part in without_nulls(result).items() if part != ANYTHING}
    match given:
        case {"breakdown": cause}:
            return f"the backend breaks down: {visible(str(cause))}"
        case {"unsupported": what}:
            return f"the backend does not support it: {visible(str(what))}"
        case {"value": SameAs(index)}:
            return f"it gets the same as command {index + 1} did"
        case {"value": DiffersFrom()}:
            return "it gets a label that no other edge had"
    if not given and result.get("value", ANYTHING) is None and command["op"] in _GIVE_A_VALUE:
        given = {"value": None}
    return write_fact(command, given, cast) or write_result(given) or f"the backend reports {as_json(given)}"
