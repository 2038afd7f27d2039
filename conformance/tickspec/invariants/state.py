"""The invariants of world states: answers change only for a reason, and a frame's calls agree with them."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from tickspec.invariants.calls import Call, CannotJudgeError, Performed
from tickspec.invariants.violation import BrokenInvariantError, quoted

Key = tuple[str, str, str]
"""A token's name, an edge and a variant."""


@dataclass(slots=True)
class _World:
    installs: int = 0
    disposed: bool = False
    known: dict[tuple[str, str], tuple[str, str]] = field(default_factory=dict)
    """For a token and `current` or `previous`: the variant, and the rule that says so."""

    @property
    def is_plain(self) -> bool:
        """Whether the plugin is there for the first time, and once."""
        return self.installs == 1 and not self.disposed


@dataclass(slots=True)
class _Entity:
    world: _World
    alive: bool | None = True
    """None where it is not known."""
    why: str = "scope.others-survive"
    may_be_scoped: bool = False
    scopes: set[Key] = field(default_factory=set)
    has_unknown_scope: bool = False


@dataclass(slots=True)
class _Registration:
    key: Key
    hook: str
    released: bool = False


class StateInvariants:
    def __init__(self) -> None:
        self._tokens: dict[str, list[str]] = {}
        self._ordered_tokens: dict[str, int] = {}
        self._rejected: set[str] = set()
        self._worlds: defaultdict[str, _World] = defaultdict(_World)
        self._entities: dict[str, _Entity] = {}
        self._handles: dict[str, _Registration | _World] = {}
        self._registrations: defaultdict[str, list[_Registration]] = defaultdict(list)
        self._systems: set[str] = set()
        self._changed_in_frame: set[str] = set()
        self._callbacks_may_be_lost = False
        """Under some readings, a second release or a second install takes other callbacks away."""

    def observe(self, performed: Performed) -> None:
        command = performed.command
        match command["op"]:
            case "define":
                self._define(performed)
            case "install" | "app":
                self._install(performed)
            case "system":
                self._systems.add(command["hook"])
            case "subscribe":
                self._subscribe(performed)
            case "release" if command["handle"] in self._handles:
                self._release(performed)
            case "spawn" | "despawn" | "scope":
                self._change_entity(performed)
            case "alive":
                self._check_alive(performed)
            case "current" | "previous":
                self._check_read(performed)
            case "frame":
                self._frame(performed)

    def _define(self, performed: Performed) -> None:
        name = performed.command["state"]
        if performed.failed:
            self._rejected.add(name)
            return
        if name in self._tokens:
            raise CannotJudgeError
        self._tokens[name] = performed.command.get("variants") or []
        if performed.place is None and name not in self._rejected:
            self._ordered_tokens[name] = len(self._ordered_tokens)

    def _install(self, performed: Performed) -> None:
        world = self._handles[performed.command["handle"]] = self._worlds[performed.command["world"]]
        world.installs += 1 + performed.failed
        world.known.clear()
        self._callbacks_may_be_lost |= world.installs > 1
        self._note_other_world(world)

    def _subscribe(self, performed: Performed) -> None:
        command = performed.command
        if performed.failed:
            raise CannotJudgeError
        registration = _Registration((command["state"], command["edge"], command["variant"]), command["hook"])
        self._handles[command["handle"]] = registration
        self._registrations[registration.hook].append(registration)
        self._changed_in_frame.add(registration.hook)

    def _release(self, performed: Performed) -> None:
        held = self._handles[performed.command["handle"]]
        if isinstance(held, _World):
            scoped = (each for each in self._entities.values() if each.world is held and each.may_be_scoped)
            if any(entity.alive is not False for entity in scoped):
                raise CannotJudgeError
            self._callbacks_may_be_lost |= held.disposed
            held.disposed = True
            held.known.clear()
            self._note_other_world(held)
            return
        if performed.failed and not held.released:
            raise CannotJudgeError
        self._callbacks_may_be_lost |= held.released or len(self._registrations[held.hook]) > 1
        held.released = True
        self._changed_in_frame.add(held.hook)

    def _change_entity(self, performed: Performed) -> None:
        command = performed.command
        world, entity = self._worlds[command["world"]], self._entities.get(command["entity"])
        if command["op"] == "spawn" and not performed.failed:
            self._entities[command["entity"]] = _Entity(world)
        elif command["op"] == "despawn" and entity and not performed.failed:
            entity.alive, entity.why = False, "scope.dead-skipped"
        elif command["op"] == "scope" and entity and entity.alive and world.is_plain:
            entity.may_be_scoped = True
            entity.has_unknown_scope |= command["variant"] not in self._tokens.get(command["state"], ())
            if not performed.failed and not entity.has_unknown_scope:
                entity.scopes.add((command["state"], command["edge"], command["variant"]))
        else:
            raise CannotJudgeError

    def _check_alive(self, performed: Performed) -> None:
        """scope.others-survive, scope.exit, scope.enter: only a scope takes an entity, for good."""
        name, alive = performed.command["entity"], performed.outcome.get("value")
        if (entity := self._entities.get(name)) is None or not isinstance(alive, bool):
            return
        if entity.alive is None:
            entity.alive, entity.why = alive, "scope.others-survive" if alive else "scope.dead-skipped"
        elif alive != entity.alive:
            how = "is alive, after its end" if alive else "is gone, and nothing has despawned it"
            raise BrokenInvariantError(
                entity.why, f"{quoted(name)} {how}", place=performed.place, right={"value": entity.alive}
            )

    def _check_read(self, performed: Performed) -> None:
        """request.deferred, request.worlds-apart, pipeline.flip: only its own transition changes a token."""
        command, variant = performed.command, performed.outcome.get("value")
        if not isinstance(variant, str):
            return
        known, subject = self._worlds[command["world"]].known, (command["state"], command["op"])
        right, rule = known.setdefault(subject, (variant, "request.deferred"))
        if variant != right:
            source = "its callbacks show" if rule == "pipeline.flip" else "with no frame since, it was"
            raise BrokenInvariantError(
                rule,
                f"the {subject[1]} {quoted(subject[0])} is {quoted(variant)}: {source} {quoted(right)}",
                place=performed.place,
                right={"value": right},
            )

    def _note_other_world(self, acting: _World) -> None:
        for world in self._worlds.values():
            if world is not acting:
                world.known = {
                    key: (value, "request.worlds-apart") for key, (value, _) in world.known.items()
                }

    def _frame(self, performed: Performed) -> None:
        world = self._worlds[performed.command["world"]]
        self._note_other_world(world)
        self._changed_in_frame = set()
        entities = [
            each for each in self._entities.values() if each.world is world and each.alive is not False
        ]
        scoped_before = [(entity, set(entity.scopes)) for entity in entities if entity.scopes]
        flips: dict[tuple[str, str], tuple[str, str]] = {}
        callbacks: list[tuple[Call, Key | None]] = []
        for call in performed.calls:
            if call.hook in self._systems:
                if call.error is not None:
                    raise CannotJudgeError
                key = None
            else:
                self._check_is_registered(call, performed.command["world"])
                callbacks.append((call, key := self._only_key(call.hook)))
            if key and world.is_plain:
                flips[key[0], "previous" if key[1] == "exit" else "current"] = key[2], "pipeline.flip"
                for entity in (entity for entity, scopes in scoped_before if key in scopes):
                    entity.alive, entity.why = False, f"scope.{key[1]}"
            self._let_time_pass(world, flips)
            for action in call.actions:
                self.observe(action)
        self._let_time_pass(world, flips)
        if world.is_plain:
            self._check_error_ends_the_steps(performed, [call for call, _ in callbacks])
            keyed = [(call, key) for call, key in callbacks if key]
            self._check_order(keyed)
            if not performed.failed and not self._callbacks_may_be_lost:
                self._check_none_is_skipped(keyed)

    def _only_key(self, hook: str) -> Key | None:
        registrations = self._registrations[hook]
        return registrations[0].key if len(registrations) == 1 else None

    def _let_time_pass(self, world: _World, flips: dict[tuple[str, str], tuple[str, str]]) -> None:
        """Between two calls of a frame, any token of the world may have made a transition unseen."""
        world.known = dict(flips)
        for entity in self._entities.values():
            if entity.alive and entity.may_be_scoped and entity.world is world:
                entity.alive = None

    def _check_is_registered(self, call: Call, world: str) -> None:
        """callback.unsubscribe, callback.match"""
        if all(each.released for each in self._registrations[call.hook]):
            if call.hook not in self._changed_in_frame:
                explanation = f"{quoted(call.hook)} is called after its release"
                raise BrokenInvariantError("callback.unsubscribe", explanation, place=call.place)
        elif call.text("world") != world:
            raise BrokenInvariantError(
                "callback.match",
                f"{quoted(call.hook)} does not get the world of the frame",
                place=call.place,
                right={"hook": call.hook, "world": world},
            )

    def _check_error_ends_the_steps(self, frame: Performed, callbacks: list[Call]) -> None:
        """throw.bubbles"""
        for place, call in enumerate(callbacks):
            if call.error is None:
                continue
            for later in callbacks[place + 1 :]:
                explanation = f"{quoted(later.hook)} is called after {quoted(call.hook)} has thrown"
                raise BrokenInvariantError("throw.bubbles", explanation, place=later.place)
            if (frame.outcome.get("thrown") or {}).get("tag") != call.error:
                explanation = f"the error of {quoted(call.hook)} does not come out of the frame"
                raise BrokenInvariantError(
                    "throw.bubbles", explanation, right={"thrown": {"tag": call.error}}
                )

    def _check_order(self, calls: list[tuple[Call, Key]]) -> None:
        """pipeline.order, pipeline.token-order, callback.match: one transition a token, in their order."""
        latest, counts = (-1, False), Counter[str]()
        for call, (token, edge, _) in calls:
            counts[call.hook] += 1
            if counts[call.hook] > 1:
                explanation = f"{quoted(call.hook)} is called twice in one frame"
                raise BrokenInvariantError("callback.match", explanation, place=call.place)
            if token in self._ordered_tokens:
                turn = self._ordered_tokens[token], edge == "enter"
                if turn < latest:
                    rule = "pipeline.order" if turn[0] == latest[0] else "pipeline.token-order"
                    raise BrokenInvariantError(rule, f"{quoted(call.hook)} is called late", place=call.place)
                latest = turn

    def _check_none_is_skipped(self, calls: list[tuple[Call, Key]]) -> None:
        """callback.match: where a step calls one callback, it calls each that is there throughout."""
        called, steps = {call.hook for call, _ in calls}, {key: call.hook for call, key in calls}
        for hook, registrations in self._registrations.items():
            key = self._only_key(hook)
            is_steady = key and not registrations[0].released and hook not in self._changed_in_frame
            if key in steps and is_steady and hook not in called and hook not in self._systems:
                explanation = f"{quoted(hook)} is skipped in the step that calls {quoted(steps[key])}"
                raise BrokenInvariantError("callback.match", explanation, right={"hook": hook}, missing=True)
