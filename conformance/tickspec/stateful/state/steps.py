"""The small steps that `WorldStateMachine`'s rules are made of. They queue commands, and judge nothing."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

from tickspec.model import names
from tickspec.model.state.commands import StateModel
from tickspec.model.state.data import Disposer
from tickspec.model.state.schedule import INPUT, TRANSFORMS, TRANSITIONS, running_order
from tickspec.protocol import Command
from tickspec.stateful.base import ConformanceMachine
from tickspec.stateful.state.callbacks import Callback, Transition
from tickspec.stateful.state.strategies import EDGES, Token, Variant

# Repeating one of these would leave the case's limits, or never end where a step takes no snapshot.
_ONLY_ONCE = ("subscribe", "release", "define")
_PLAIN_CALLBACK = Callback()


class WorldStateSteps(ConformanceMachine[StateModel]):
    system = "state"

    def __init__(self) -> None:
        super().__init__()
        self.watched: list[str] = []
        """The tokens that rules may draw, and that the invariants read."""
        self._token_numbers = count()

    def unused_token(self) -> str:
        return names.numbered_token(next(self._token_numbers))

    def define_token(self, name: str, variants: Sequence[str]) -> Token | None:
        """None where the name is taken, or the case has no room."""
        is_new = name not in self.model.tokens
        if not (self.queue("define", state=name, variants=list(variants)) and is_new):
            return None
        return Token(name, tuple(variants)) if name in self.model.tokens else None

    def some_tokens(self, number: int) -> list[str]:
        """The latest that are watched, and new ones where those are too few."""
        missing = range(len(self.watched), number)
        self.watch(self.define_token(self.unused_token(), names.VARIANTS[: 2 + n]) for n in missing)
        return self.watched[-number:]

    def watch(self, tokens: Iterable[Token | None]) -> list[Token]:
        defined = list(filter(None, tokens))
        self.watched += [token.name for token in defined]
        return defined

    def make_world(self, kind: str) -> str | None:
        world = f"world {len(self.model.worlds) + 1}"
        if "app" in kind:
            own = {"own_world": True} if "own" in kind else {}
            return world if self.queue("app", world=world, handle=self.new_name("plugin"), **own) else None
        if not self.queue("world", world=world):
            return None
        if kind == "counted, then installed" and self.declares("state.inspect"):
            # First, all that may make the host register things of its own.
            self.queue("despawn", world=world, entity=self.spawn_entity(world))
            self.queue("frame", world=world)
            self.queue("footprint", world=world)
        if kind != "without the plugin":
            self.queue("install", world=world, handle=self.new_name("plugin"))
        return world

    def dispose_of(self, world: str) -> None:
        """First of its scoped entities, since what becomes of them is left open."""
        for name, entity in list(self.model.entities.items()):
            if entity.world == world and entity.alive and entity.scopes:
                self.queue("despawn", world=world, entity=name)
        for handle, held in self.model.handles.items():
            if isinstance(held, Disposer) and held.world.name == world:
                self.queue("release", handle=handle)
                break

    def towards(self, world: str, to: Variant) -> Transition:
        slot = self.model.worlds[world].slots.get(to.token)
        old = slot.current if slot else self.model.tokens[to.token][0]
        return Transition(self.model, self.new_name, world, to.token, old, to.name)

    def onwards(self, world: str, token: str) -> Transition:
        """To the variant after the current one."""
        staying, variants = self.towards(world, Variant(token, "")), self.model.tokens[token]
        return replace(staying, new=variants[(variants.index(staying.old) + 1) % len(variants)])

    def ask_for(self, step: Transition, force: bool = False) -> None:
        self.queue("request", world=step.world, state=step.token, variant=step.new, **_forced(force))

    def make_transition(self, step: Transition, force: bool = False) -> None:
        """Even where it leads to the current variant."""
        self.ask_for(step, force or step.old == step.new)
        self.queue("frame", world=step.world)

    def spawn_entity(self, world: str) -> str:
        self.queue("spawn", world=world, entity=(entity := self.new_name("entity")))
        return entity

    def scoped_entity(self, step: Transition, edge: str, entity: str | None = None) -> str:
        """A new one, unless one is given."""
        entity = entity or self.spawn_entity(step.world)
        self.queue("scope", world=step.world, entity=entity, **_edge(step, edge))
        return entity

    def function(self, callback: Callback, step: Transition, kind: str = "callback") -> str:
        """The name of a new function that does what `callback` says."""
        hook, step = self.new_name(kind), replace(step, model=self.model)
        do: list[Command] = []
        for command in (command for action in callback.does for command in action.commands(step)):
            if command["op"] == "hook":
                self.queue(**command)
            elif command["op"] == "throw":
                do += [command] if kind == "callback" and self.declares("throw") else []
                break
            elif command["op"] not in self.model.allowed.lacks:
                do.append(command)
        once = callback.once or any(command["op"] in _ONLY_ONCE for command in do)
        return self.script(hook, do, callback.returns, once)

    def subscribe(self, step: Transition, edge: str, callback: Callback = _PLAIN_CALLBACK) -> str:
        """Gives the handle."""
        handle = self.new_name("handle")
        hook = self.function(callback, replace(step, handle=handle))
        self.queue("subscribe", **_edge(step, edge), hook=hook, handle=handle)
        return handle

    def read_label(self, step: Transition, edge: str) -> None:
        self.queue("label", **_edge(step, edge))

    def visit_every_variant(self, world: str, tokens: Sequence[Token]) -> None:
        """With a label, a callback and an entity for each edge, so that none is mixed up unseen."""
        for token in tokens:
            for variant in token.notable_variants:
                staying = Transition(self.model, self.new_name, world, token.name, variant, variant)
                for edge in EDGES:
                    self.read_label(staying, edge)
                    self.subscribe(staying, edge)
                    self.read_label(staying, edge)
        for turn in range(max((len(token.notable_variants) for token in tokens), default=0), 0, -1):
            due = [token for token in tokens if turn <= len(token.notable_variants)]
            steps = [self.towards(world, Variant(each.name, each.notable_variants[turn - 1])) for each in due]
            entities = [self.scoped_entity(step, edge) for step in steps for edge in EDGES]
            for step, entity in zip(steps, entities[::2], strict=True):
                self.read_markers(entity, [step.token])
            for step in steps:
                self.ask_for(step, step.old == step.new)
                self.queue("frame", world=world)
                self.look_for(entities[-8:])
                self.read_tokens(world, [step.token])
            self.look_for(entities)

    def insert_system(self, world: str, name: str, hook: str, side: str) -> None:
        """Next to the transitions, with no more constraints than keep the order of systems single."""
        order = running_order(self.model.worlds[world]) or []
        if TRANSITIONS not in order:
            return
        side = {INPUT: "before", TRANSFORMS: "after"}.get(name, side)
        place = order.index(TRANSITIONS) + (side == "after")
        given = {TRANSITIONS} if name in (INPUT, TRANSFORMS) else set()
        constraints = {"after": set(order[:place][-1:]) - given, "before": set(order[place:][:1]) - given}
        keys = {key: list(others) for key, others in constraints.items() if others}
        self.queue("system", world=world, system=name, hook=hook, **keys)

    def read_tokens(self, world: str, tokens: Iterable[str]) -> None:
        has_pending = self.model.worlds[world].installed and self.declares("state.inspect")
        for token in tokens:
            for op in ("current", "previous", "pending") if has_pending else ("current", "previous"):
                self.queue(op, world=world, state=token)

    def read_markers(self, entity: str, tokens: Iterable[str]) -> None:
        if known := self.model.entities.get(entity):
            for token in tokens:
                self.queue("marker", world=known.world, entity=entity, state=token)

    def look_for(self, entities: Iterable[str]) -> None:
        for name in entities:
            if entity := self.model.entities.get(name):
                self.queue("alive", world=entity.world, entity=name)

    def room_for(self, thing: str, wanted: int) -> int:
        return min(wanted, self.model.left[thing])


def _forced(force: bool) -> dict[str, bool]:
    return {"force": True} if force else {}


def _edge(step: Transition, edge: str) -> dict[str, str]:
    return step.edge("exiting the old" if edge == "exit" else "entering the new")
