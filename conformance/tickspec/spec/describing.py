"""Commands, expectations and outcomes in the vocabulary's words, for reports."""

from collections.abc import Iterable
from typing import Any

from tickspec.judge import ANYTHING, DiffersFrom, SameAs
from tickspec.protocol import Command
from tickspec.protocol.declarations import ONLY_READS, RUNS_HOOKS
from tickspec.spec.narrating import definition_records, write_step
from tickspec.spec.steps.known_names import KnownNames
from tickspec.spec.steps.phrase import Record
from tickspec.spec.steps.results import write_fact, write_result
from tickspec.spec.steps.scripts import write_behaviour
from tickspec.spec.steps.text import as_json, visible
from tickspec.spec.steps.traces import TraceWriter, without_nulls


def describe_command(command: Command) -> str:
    """One line. The first world, the first machine and the usual context go unnamed, as in a scenario."""
    names = KnownNames()
    if command["op"] == "machine":
        return ", and ".join(write_step(record, names) for record in definition_records(command))
    if command["op"] == "hook" and command.keys() != {"op", "hook"}:
        behaviour, _ = write_behaviour(command, names, inline=True)
        return write_step({"op": "hook", "hook": command["hook"], "behaviour": behaviour}, names)
    return write_step(command, names)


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
    names = KnownNames()
    for each in earlier:
        names.note(each)
    result = {key: part for key, part in outcome.items() if key != "trace"}
    trace = outcome.get("trace") or []
    if trace == ANYTHING:
        calls = ["any calls may be made"] if command["op"] in RUNS_HOOKS else []
    else:
        calls = list(TraceWriter(names).lines(trace if isinstance(trace, list) else [trace]))
    return [*calls, _result(result, command, names)]


def _result(result: Record, command: Command, names: KnownNames) -> str:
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
    if not given and result.get("value", ANYTHING) is None and command["op"] in ONLY_READS:
        given = {"value": None}
    return write_fact(command, given, names) or write_result(given) or f"the backend reports {as_json(given)}"
