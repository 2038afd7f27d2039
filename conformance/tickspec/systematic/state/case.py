"""An enumerated case of world states: its tokens and world, the places of a frame, and the probe."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from tickspec.model import names
from tickspec.model.case_builder import GeneratorConfig, command
from tickspec.model.state.commands import StateModel
from tickspec.model.state.schedule import INPUT, TRANSFORMS, TRANSITIONS
from tickspec.protocol import Command
from tickspec.systematic.case import EnumeratedCase, LeftOutError, Script

EDGES = ("exit", "enter")
BEFORE, AFTER = "system before", "system after"
_SYSTEMS = (INPUT, BEFORE, TRANSITIONS, AFTER, TRANSFORMS)
_MOST_READ, _MOST_WATCHED = 2, 6
"""How many older names of a kind a full look reads, and how many entities any look reads."""

Action = Callable[["StateCase"], list[Command]]
"""Sends whatever must be there first, and gives the commands to be made in the event's place."""


@dataclass(frozen=True)
class Place:
    """A system, or a callback of the first or the second token."""

    system: str = TRANSITIONS
    token: int = 0
    edge: str = "exit"
    reentry: bool = False
    in_other_world: bool = False

    @property
    def moment(self) -> tuple[int, int, int]:
        """When it runs, within a frame."""
        return _SYSTEMS.index(self.system), self.token, EDGES.index(self.edge)


@dataclass(frozen=True, slots=True)
class Transition:
    world: str
    token: str
    old: str
    new: str

    def request(self, variant: str | None = None, *, force: bool = False) -> Command:
        wanted = self.new if variant is None else variant
        request: Command = {"op": "request", "world": self.world, "state": self.token, "variant": wanted}
        return request | {"force": True} if force else request

    def key(self, edge: str) -> dict[str, str]:
        return {"state": self.token, "variant": self.old if edge == "exit" else self.new, "edge": edge}

    def scope(self, entity: str, edge: str) -> Command:
        return {"op": "scope", "world": self.world, "entity": entity, **self.key(edge)}

    def reversed(self) -> "Transition":
        return Transition(self.world, self.token, self.new, self.old)


class StateCase(EnumeratedCase[StateModel]):
    OPEN_IN_HOOKS = frozenset({"pending"})

    def __init__(
        self, config: GeneratorConfig, tokens: Mapping[str, Sequence[str]], *, counted: bool = False
    ) -> None:
        super().__init__(StateModel, config)
        self.variants: dict[str, Sequence[str]] = {}
        """For each token, the variants that events use. It goes to and fro between the first two."""
        for token, variants in tokens.items():
            self.define(token, variants)
        self.tokens = list(self.variants)[:2]
        """The two that events use, in the order of their definition."""
        self.disposers: dict[str, str] = {}
        self.world = self.add_world(counted=counted)
        self.entities: list[str] = []
        self.handles: list[str] = []
        self.round: list[str] = []
        """The handles of three callbacks of one edge, of which the second is the latest event's place."""
        self.other = ""
        """The second world, where an event has needed one."""
        self._callbacks: dict[tuple[str, ...], list[Command]] = {}
        self.place: Place | None = None
        """Of the latest event that is scheduled."""
        self._watched: list[str] = []
        self._seen_dead: set[str] = set()
        self._entities_seen = self._late_tokens = self._frames_seen = self._commands_seen = 0
        self._moments: dict[str, tuple[int, int, int]] = {}

    # Making things

    def define(self, token: str, variants: Sequence[str]) -> bool:
        allowed = list(variants[: self.model.limit("variants")])
        if defined := self.send({"op": "define", "state": token, "variants": allowed}):
            self.variants[token] = allowed
        return defined

    def unused_token(self) -> str:
        self._late_tokens += 1
        return names.numbered_token(100 + self._late_tokens)

    def add_world(self, *, installed: bool = True, counted: bool = False) -> str:
        """A world that is `counted` before the install can have its footprint compared after disposal."""
        world = self.new_name("world")
        self.require({"op": "world", "world": world})
        if counted:
            # A host may register things of its own at its first spawn or frame.
            self.send({"op": "despawn", "world": world, "entity": self.spawn(world)})
            self.send({"op": "frame", "world": world})
            self.send({"op": "footprint", "world": world})
        if installed:
            self.install(world)
        return world

    def add_app(self, *, own_world: bool) -> str:
        world = self.new_name("world")
        self.disposers[world] = self.new_name("plugin")
        self.require(command("app", world=world, handle=self.disposers[world], own_world=own_world))
        return world

    def install(self, world: str) -> None:
        self.disposers[world] = self.new_name("plugin")
        self.require({"op": "install", "world": world, "handle": self.disposers[world]})

    def disposal(self, world: str) -> list[Command]:
        """With the despawns that must come first.

        It asks about the dead too: the invariants judge no further unless a backend has said that they are.
        """
        self._note_the_dead_seen()
        scoped = {
            name: each.alive
            for name, each in self.model.entities.items()
            if each.world == world and each.scopes and name not in self._seen_dead
        }
        despawns = [
            {"op": "despawn" if alive else "alive", "world": world, "entity": entity}
            for entity, alive in scoped.items()
        ]
        return [*despawns, {"op": "release", "handle": self.disposers[world]}]

    def _note_the_dead_seen(self) -> None:
        commands, predictions = self.builder.commands, self.builder.predictions
        for at in range(self._commands_seen, len(commands)):
            if commands[at]["op"] == "alive" and not predictions[at].outcome["value"]:
                self._seen_dead.add(commands[at]["entity"])
        self._commands_seen = len(commands)

    def dispose(self, world: str) -> None:
        self.require(*self.disposal(world))
        for token in self.tokens[:1]:
            self.send({"op": "current", "world": world, "state": token})
        self.send({"op": "footprint", "world": world})

    def move_to(self, world: str) -> None:
        """Later events happen in this world, and the one that they used becomes the other."""
        left = self.model.worlds[self.world]
        self.world, self.other, self.entities = world, left.name if left.installed else "", []

    def other_world(self) -> str:
        if not self.other or not self.model.worlds[self.other].installed:
            self.other = self.add_world()
        return self.other

    def spawn(self, world: str) -> str:
        entity = self.new_name("entity")
        self.send({"op": "spawn", "world": world, "entity": entity})
        return entity

    def spawn_scoped(self, transition: Transition, edge: str) -> str:
        entity = self.spawn(transition.world)
        self.send(transition.scope(entity, edge))
        return entity

    def subscription(self, transition: Transition, edge: str, hook: str = "") -> Command:
        hook = hook or self.script(self.new_name("callback"))
        return {"op": "subscribe", **transition.key(edge), "hook": hook, "handle": self.new_name("handle")}

    def subscribe(self, transition: Transition, edge: str, hook: str = "") -> str:
        subscription = self.subscription(transition, edge, hook)
        self.send(subscription)
        return str(subscription["handle"])

    def add_system(self, name: str) -> str:
        """Unless it is there. Gives its hook."""
        systems, hook = self.model.worlds[self.world].systems, f"{name} in {self.world}"
        if name not in systems:
            there = [each for each in _SYSTEMS if each in systems or each in (name, TRANSITIONS)]
            # The plugin must order itself against an anchor without being told.
            told = [each for each in there if each != TRANSITIONS or name in (BEFORE, AFTER)]
            at = told.index(name)
            order = {"before": told[:at:-1], "after": told[:at]}
            self.require(command("system", world=self.world, system=name, hook=self.script(hook), **order))
        return hook

    # Transitions

    def next_transition(self, index: int, world: str = "") -> Transition:
        """The one that is requested of the first or second token, or else the usual one."""
        world = world or self.world
        if index >= len(self.tokens) or not self.model.worlds[world].installed:
            raise LeftOutError
        token = self.tokens[index]
        old, request = self.model.worlds[world].slots[token].current, self._request_for(index, world)
        if request and (request[0] != old or request[1]):
            return Transition(world, token, old, request[0])
        return Transition(world, token, old, next((v for v in self.variants[token] if v != old), old))

    def running_transition(self, index: int) -> Transition:
        """For an action in a hook, that transition is made in the hook's own frame."""
        transition = self.next_transition(index)
        if self.place and not self.place.in_other_world and not self._request_for(index, self.world):
            self.require(transition.request())
        return transition

    def _request_for(self, index: int, world: str) -> tuple[str, bool] | None:
        """The request that the coming frame will find when it gets to the token."""
        token = self.tokens[index]
        request = self.model.worlds[world].slots[token].request
        for hook, script in self.scheduled.items():
            for each in script.do if self._moments[hook] < Place(token=index).moment else ():
                is_ours = each["op"] == "request" and (each["world"], each["state"]) == (world, token)
                if is_ours and each["variant"] in self.model.tokens[token]:
                    request = each["variant"], bool(each.get("force"))
        return request

    def frame(self, world: str = "") -> Command:
        return {"op": "frame", "world": world or self.world}

    def perform(self, *transitions: Transition) -> None:
        for transition in transitions:
            self.send(transition.request(force=transition.old == transition.new))
        self.builder.send_clearing_hooks(self.frame(transitions[0].world))

    # Events

    def do(self, action: Action) -> None:
        self.run_scheduled()
        self.require(*action(self))

    def schedule(self, place: Place, action: Action, returns: object = None) -> None:
        """In the frame of the events before it, if that gets to its place after theirs. Else in the next."""
        last = self.place
        if last and (
            place.moment < last.moment
            or place.in_other_world != last.in_other_world
            or any(script.throws for script in self.scheduled.values())
        ):
            self.run_scheduled()
        hook = self._callback_at(place) if place.system == TRANSITIONS else self.add_system(place.system)
        self.place, self._moments[hook] = place, place.moment
        script = self.scheduled.setdefault(hook, Script([]))
        script.do += action(self)
        script.returns = returns

    def _callback_at(self, place: Place) -> str:
        world = self.other_world() if place.in_other_world else self.world
        if self._request_for_another_transition(place, world):
            self.run_scheduled() if self.place else self.require(self.frame(world))
        transition = self.next_transition(place.token, world)
        if self._request_for_another_transition(place, world) or not self._request_for(place.token, world):
            if place.reentry:
                transition = Transition(world, transition.token, transition.old, transition.old)
            self.require(transition.request(force=place.reentry))
        key = tuple(transition.key(place.edge).values())
        three = self._callbacks.get(key)
        if not three or any(self.model.handles[each["handle"]].released for each in three):
            three = [self.subscription(transition, place.edge) for _ in range(3)]
            self.require(*three)
            self._callbacks[key] = three
        self.round = [each["handle"] for each in three]
        return str(three[1]["hook"])

    def _request_for_another_transition(self, place: Place, world: str) -> bool:
        old = self.next_transition(place.token, world).old
        request = self._request_for(place.token, world)
        return request is not None and (request != (old, True) if place.reentry else request == (old, False))

    def run_scheduled(self) -> None:
        if self.place:
            self.run_scripts(self.frame(self.other if self.place.in_other_world else self.world))

    def drop_scheduled(self) -> None:
        super().drop_scheduled()
        self.place = None

    # The probe

    def names_in_use(self, *, full: bool) -> dict[str, Sequence[str]]:
        model, most = self.model, _MOST_READ if full else 1
        self._watch_new_entities()
        tokens = list(dict.fromkeys([*self.tokens, *list(model.tokens)[-most:]]))
        worlds = [self.world, *filter(None, [self.other]), *list(model.worlds)[-most:]]
        return {
            "world": list(dict.fromkeys(worlds)),
            "token": tokens,
            "variant": self.variants[tokens[0]][:_MOST_READ] if tokens else (),
            "entity": self._watched[-_MOST_WATCHED:],
        }

    def _watch_new_entities(self) -> None:
        self._watched += list(self.model.entities)[self._entities_seen :]
        self._entities_seen = len(self.model.entities)

    def short_probe(self) -> None:
        """After a frame: which entities are left."""
        if self._frames_seen == self.model.left["frames"]:
            return
        self._frames_seen, entities = self.model.left["frames"], self.model.entities
        self._watch_new_entities()
        for name in self._watched[-_MOST_WATCHED:]:
            self.send({"op": "alive", "world": entities[name].world, "entity": name})
        self._watched = [name for name in self._watched if entities[name].alive]

    def probe(self) -> None:
        self.read_everything()
        self._watched = [name for name in self._watched[-_MOST_WATCHED:] if self.model.entities[name].alive]
        with suppress(LeftOutError):
            for world in filter(None, (self.world, self.other)):
                # The first frame serves what is pending, and the second shows that transitions still work.
                self.builder.send_clearing_hooks(self.frame(world))
                self.perform(*(self.next_transition(index, world) for index in range(len(self.tokens) or 1)))
        world = self.world
        # An error would be a situation with a system after the transitions.
        if self.model.worlds[world].systems.keys() & {AFTER, TRANSFORMS}:
            self.start_afresh()
        # After a situation this world is done with, and a scope in it could leave the invariants unsure.
        if self.world == world and not self.builder.predictions[-1].situations:
            self.scope_to_next_transition()
        self.other = ""

    def scope_to_next_transition(self) -> None:
        with suppress(LeftOutError):
            self.entities = [self.spawn_scoped(self.next_transition(0), edge) for edge in EDGES]

    def start_afresh(self) -> None:
        with suppress(LeftOutError):
            self.move_to(self.add_world())
            self.scope_to_next_transition()

    def long_probe(self, *, is_last: bool) -> None:
        """A late token and a late world, a transition in each world, and the disposal of the old ones."""
        self.read_everything(full=True)
        with suppress(LeftOutError):
            self.perform(first := self.next_transition(0))
            self.perform(Transition(first.world, first.token, first.new, first.new))
        late, variants = self.unused_token(), names.VARIANTS[:2]
        is_defined = self.define(late, variants)
        if any(world.is_app for world in self.model.worlds.values()):
            with suppress(LeftOutError):
                self.add_app(own_world=False)
        self.start_afresh()
        worlds = [name for name, world in self.model.worlds.items() if world.installed]
        for world in worlds[::-2] if is_defined else ():
            self.send(Transition(world, late, *variants).request())
        for world in worlds:
            self.builder.send_clearing_hooks(self.frame(world))
            for token in (*self.tokens, late):
                self.send({"op": "current", "world": world, "state": token})
        for world in [name for name, world in self.model.worlds.items() if not world.installed][-2:]:
            self.send({"op": "current", "world": world, "state": late})
        for world in worlds if is_last else worlds[:-1]:
            if all(map(self.send, self.disposal(world))):
                self.send(self.frame(world))
                self.send({"op": "previous", "world": world, "state": late})
                self.send({"op": "footprint", "world": world})
