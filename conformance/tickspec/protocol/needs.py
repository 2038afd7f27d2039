"""The capabilities that a backend must declare to be sent a case."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from tickspec.protocol import Command
from tickspec.protocol.declarations import CAPABILITY_OF, RUNS_HOOKS, every_command, names_made


def commands_used(commands: Iterable[Command]) -> frozenset[str]:
    """Those of scripts too. A backend that `lacks` one cannot be sent the case."""
    return frozenset(each["op"] for each in every_command(commands))


def capabilities_needed(commands: Iterable[Command]) -> frozenset[str]:
    commands = list(commands)
    every = list(every_command(commands))
    needs = {CAPABILITY_OF[each["op"]] for each in every if each["op"] in CAPABILITY_OF}
    needs |= {capability.partition(".")[0] for capability in needs}
    if len({name for each in every for kind, name in names_made(each) if kind == "world"}) > 1:
        needs.add("state.worlds")
    disposers = {each["handle"] for each in every if each["op"] in ("install", "app")}
    if any(each["op"] == "release" and each["handle"] in disposers for each in every):
        needs.add("state.dispose")
    if "fsm" in needs and any(map(_ReentryFinder().reenters, commands)):
        needs.add("fsm.reentrant")
    return frozenset(needs)


class _ReentryFinder:
    """Which functions each machine may call, as a case goes on. Any of them counts as called."""

    def __init__(self) -> None:
        self._scripts: dict[str, Sequence[Command]] = {}
        self._defined: defaultdict[str, set[str]] = defaultdict(set)
        self._listeners: dict[str, Command] = {}
        self._released: set[str] = set()

    def reenters(self, command: Command, calling: frozenset[str] = frozenset()) -> bool:
        """Whether the command, or a script that it runs, names a machine whose hook is running."""
        op = command["op"]
        named = self._listeners.get(command["handle"], {}) if op == "release" else command
        machine = named.get("machine", "")
        if machine in calling:
            return True
        self._note(command, is_certain=not calling)
        return op in RUNS_HOOKS and any(
            self.reenters(action, calling | {machine})
            for hook in sorted(self._hooks_of(machine) & self._scripts.keys())
            for action in self._scripts[hook]
        )

    def _hooks_of(self, machine: str) -> set[str]:
        live = (each for handle, each in self._listeners.items() if handle not in self._released)
        return self._defined[machine] | {each["hook"] for each in live if each["machine"] == machine}

    def _note(self, command: Command, *, is_certain: bool) -> None:
        match command["op"]:
            case "hook":
                self._scripts[command["hook"]] = command.get("do", ())
            case "machine":
                states, guards = command.get("states", ()), command.get("transitions", ())
                hooks = {hook for state in states for role, hook in state.items() if role != "name"}
                self._defined[command["machine"]] = hooks | {guard["when"] for guard in guards}
            case "twin":
                self._defined[command["machine"]] = self._defined[command["of"]]
            case "listen":
                self._listeners[command["handle"]] = command
                self._released.discard(command["handle"])
            case "release" if is_certain:
                self._released.add(command["handle"])
