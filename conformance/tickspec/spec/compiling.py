"""From a scenario's steps to commands and expectations."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches

import msgspec

from tickspec.errors import KitError
from tickspec.judge import ANYTHING, AnyOrder, Case, Expectation
from tickspec.protocol import Command
from tickspec.protocol.declarations import COMMANDS, RUNS_HOOKS, names_used
from tickspec.protocol.needs import capabilities_needed
from tickspec.spec.document import Aspect, CompiledScenario, PlannedCommand, Scenario, Step
from tickspec.spec.steps.known_names import KnownNames, Name, word_for
from tickspec.spec.steps.phrase import Record, read_any
from tickspec.spec.steps.results import compared_value, read_failure
from tickspec.spec.steps.scripts import read_behaviour, takes_doc_string
from tickspec.spec.steps.text import FIRST_WORLD, StepError, as_json, normalise
from tickspec.spec.steps.traces import read_trace, whole_call
from tickspec.spec.steps.vocabulary import CLAIMS, DEFINITION_STEPS, STEPS

_SENDABLE = sorted(COMMANDS.keys() - {"hello", "reset", "throw"})


def compile_scenario(scenario: Scenario) -> CompiledScenario:
    compiler = StepCompiler()
    try:
        compiler.take_all(scenario.steps)
    except StepError as error:
        raise KitError(f"{scenario.path}:{compiler.step.line}: {error}") from error
    if not compiler.plan:
        raise KitError(no_steps_message(scenario))
    case = Case([each.command for each in compiler.plan], [each.expected for each in compiler.plan])
    return CompiledScenario(scenario, case, capabilities_needed(case.commands), tuple(compiler.plan))


def no_steps_message(scenario: Scenario) -> str:
    return (
        f"{scenario.path}:{scenario.line}: The scenario {as_json(scenario.name)} has no steps to run. "
        "Add some, each starting with Given, When, Then or And."
    )


class StepCompiler:
    """Takes one step at a time, and raises `StepError` for one that cannot be used."""

    step: Step
    """The one being compiled."""

    def __init__(self) -> None:
        self.plan: list[PlannedCommand] = []
        self.subject: list[PlannedCommand] = []
        """What "it" and "the calls" are about: the commands of the latest step that was no fact."""
        self.is_defining = False
        """Whether the last command is a machine that may still get hooks and guards."""
        self._names = KnownNames()
        self._unbound: set[str] = set()
        self._mentions: list[tuple[Name, Step]] = []

    def take_all(self, steps: Iterable[Step]) -> None:
        for step in steps:
            self.take(step)
        self.check_scripts()

    def take(self, step: Step) -> None:
        self.step = step
        phrase, record = read_any(STEPS, normalise(step.text), "step")
        wants_doc = record.get("step") == "trace" or takes_doc_string(record.get("behaviour", ""))
        if wants_doc != bool(step.doc_string and step.doc_string.strip()):
            raise StepError(
                'This step needs a doc string: lines between two """, right under it.'
                if wants_doc
                else "This step takes no doc string. Remove it."
            )
        if phrase not in CLAIMS:
            record = self._names.complete(record, phrase.paths, phrase.shown)
        if "behaviour" in phrase.paths:
            self._make_function(record)
        _HANDLERS[record.pop("step", "command")](self, record)

    def take_command(self, step: Step, given: Command) -> None:
        """A command in the protocol's own terms. One that only reads is like a fact: no claim is about it."""
        self.step, op = step, given["op"]
        if op not in _SENDABLE:
            nearest = get_close_matches(op, _SENDABLE, n=1, cutoff=0)[0]
            raise StepError(
                f"{as_json(op)} is no command that a test can send. Did you mean {as_json(nearest)}?"
            )
        fields = msgspec.structs.fields(COMMANDS[op])
        keys = [field.encode_name for field in fields]
        usage = f"`{op}` takes {', '.join(keys) or 'no arguments'}."
        if unknown := given.keys() - {"op", *keys}:
            raise StepError(f"There is no argument {as_json(min(unknown))}. {usage}")
        command = self._names.complete(
            given, [field.encode_name for field in fields if field.required], usage
        )
        try:
            msgspec.convert(command, COMMANDS[op])
        except msgspec.ValidationError as error:
            raise StepError(f"{error}. {usage}") from None
        for action in command.get("do", ()):
            self._names.note(action)
        if COMMANDS[op].only_reads:
            self._send(command)
        else:
            self._act(command)
        self.is_defining = False

    def check_scripts(self) -> None:
        """A script may mention what a later step makes, so this comes last."""
        for name, step in self._mentions:
            self.step = step
            if name[1] not in self._unbound:
                self._require(name)

    def _require(self, name: Name) -> None:
        if not self._names.has(name):
            kind = word_for(name[0])
            near = get_close_matches(name[1], self._names.made[name[0]], n=1)
            advice = f"Did you mean {as_json(near[0])}?" if near else "Make it in an earlier step."
            raise StepError(f"No {kind} is named {as_json(name[1])}. {advice}")

    # Steps that send commands

    def _send(self, command: Command, expected: Record | None = None) -> PlannedCommand:
        used = list(names_used(command))
        if ("world", FIRST_WORLD) in used and not self._names.made["world"]:
            subject = self.subject
            self._world({"world": FIRST_WORLD})
            self.subject = subject
        for name in used:
            self._require(name)
        self._names.note(command)
        usual = {"trace": ANYTHING} if command["op"] in RUNS_HOOKS else {}
        self.plan.append(PlannedCommand(command, expected or usual, self.step))
        self.is_defining = command["op"] == "machine"
        return self.plan[-1]

    def _act(self, command: Command, times: int = 1) -> None:
        self.subject = [self._send(dict(command)) for _ in range(times)]

    def _make_function(self, record: Record) -> None:
        """A step that names a new function makes it. One that names a known one may change it."""
        name, behaviour, step = record["hook"], record.pop("behaviour", None), record.get("step")
        extends_machine = self.is_defining and step in DEFINITION_STEPS
        if step == "change":
            self._require(("hook", name))
        if behaviour is None and record.get("op") != "hook" and self._names.has(("hook", name)):
            return
        script = read_behaviour(behaviour, self.step.doc_string or "", self._names) if behaviour else {}
        self._mentions += [
            (used, self.step) for action in script.get("do", ()) for used in names_used(action)
        ]
        self._send({"op": "hook", "hook": name, **script})
        if extends_machine:
            self.plan.insert(-1, self.plan.pop())
            self.is_defining = True

    def _command(self, record: Record) -> None:
        if "compared" in record:
            how, count = record.pop("compared"), record.pop("count", 1)
            record["value"] = compared_value(record, how, count, [each.command for each in self.plan])
            if record["value"] is None:
                raise StepError(
                    f"There is no such {record['op']} to compare with. Read it in an earlier step."
                )
        if "value" in record:
            expected = {"value": record.pop("value")}
            self._send(record, expected)
        elif record["op"] == "hook":
            self._change(record)
        else:
            if "states" in record:
                record["states"] = [{"name": name} for name in record["states"]]
            times = record.pop("times", 1)
            self._act(record, times)

    def _change(self, record: Record) -> None:
        self.subject = self.plan[-1:]

    def _world(self, record: Record) -> None:
        self._act({"op": "world", **record})
        self._act({"op": "install", **record, "handle": self._names.next_disposer})

    def _dispose(self, record: Record) -> None:
        if record["world"] not in self._names.disposers:
            raise StepError("The plugin has not been installed in that world. Install it in an earlier step.")
        self._act({"op": "release", "handle": self._names.disposers[record["world"]]})

    def _scoped(self, record: Record) -> None:
        self._act({"op": "spawn", "world": record["world"], "entity": record["entity"]})
        self._act({"op": "scope", **record})

    def _unbound_name(self, record: Record) -> None:
        self._unbound.add(record["name"])

    def _definition(self) -> Command:
        """A machine is built by the last step of its definition."""
        if not self.is_defining:
            raise StepError(
                "Hooks and guards are part of a definition. Put this step right after `a machine`."
            )
        self.plan[-1].step = self.step
        return self.plan[-1].command

    def _state_hook(self, record: Record) -> None:
        states = self._definition().get("states", ())
        state = next((each for each in states if each["name"] == record["name"]), None)
        if state is None:
            raise StepError(f"The machine has no state {as_json(record['name'])}. Add it to its states.")
        if record["role"] in state:
            raise StepError(f"That state has its `{record['role']}` already. A state has one of each.")
        state[record["role"]] = record["hook"]

    def _guard(self, record: Record) -> None:
        guard = {"from": record["from"], "to": record["to"], "when": record["hook"]}
        self._definition().setdefault("transitions", []).append(guard)

    # Steps that say what the latest of those comes to

    def _claim(self, aspect: Aspect, expected: Record) -> None:
        if not self.subject:
            raise StepError("Nothing has been done yet that this could be about. Put a `When` step first.")
        if aspect in self.subject[0].claims:
            raise StepError(f"An earlier step has given the {aspect} already. Say it all in one step.")
        self.is_defining = False
        for each in self.subject:
            each.claims[aspect] = self.step
            each.expected.update(expected)

    def _result(self, record: Record) -> None:
        self._claim("result", record)

    def _failure(self, record: Record) -> None:
        self._claim("result", read_failure(record))

    def _call(self, record: Record) -> None:
        self._claim("calls", {"trace": whole_call(record, self._names)})

    def _calls(self, record: Record) -> None:
        runs = [whole_call({"hook": hook}, self._names) for hook in record["hooks"]]
        in_order: list[Expectation] = [entry for run in runs for entry in run]
        self._claim("calls", {"trace": [AnyOrder(runs)] if record.get("any_order") else in_order})

    def _trace(self, record: Record) -> None:
        self._claim("calls", {"trace": read_trace(self.step.doc_string or "", self._names)})


_HANDLERS: dict[str, Callable[[StepCompiler, Record], None]] = {
    "command": StepCompiler._command,
    "change": StepCompiler._change,
    "world": StepCompiler._world,
    "dispose": StepCompiler._dispose,
    "scoped": StepCompiler._scoped,
    "unbound name": StepCompiler._unbound_name,
    "state hook": StepCompiler._state_hook,
    "guard": StepCompiler._guard,
    "result": StepCompiler._result,
    "failure": StepCompiler._failure,
    "call": StepCompiler._call,
    "calls": StepCompiler._calls,
    "trace": StepCompiler._trace,
}
