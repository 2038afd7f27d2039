"""The opening of a generated case of world states, what its moves pick from, and how it is observed."""

from collections.abc import Sequence
from dataclasses import dataclass

from tickspec.fuzz.choices import Choices
from tickspec.fuzz.moves import GeneratorConfig, Moves
from tickspec.fuzz.state.cast import Role, draw_cast
from tickspec.fuzz.themes import Theme
from tickspec.model import names
from tickspec.model.state.commands import StateModel
from tickspec.protocol import Command

EDGES = ("exit", "enter")
_WATCHED_ENTITIES = 8


@dataclass(frozen=True, slots=True)
class Spot:
    """A token in a world, and a transition that it might make next."""

    world: str
    token: str
    old: str
    new: str

    def edge(self, edge: str) -> dict[str, str]:
        return {"state": self.token, "variant": self.old if edge == "exit" else self.new, "edge": edge}

    def read(self, op: str) -> Command:
        return {"op": op, "world": self.world, "state": self.token}

    def request(self, *, force: bool = False) -> Command:
        request = {"op": "request", "world": self.world, "state": self.token, "variant": self.new}
        return {**request, "force": True} if force else request

    def scope(self, entity: str, edge: str) -> Command:
        return {"op": "scope", "world": self.world, "entity": entity, **self.edge(edge)}

    def subscribe(self, edge: str, hook: str, handle: str) -> Command:
        return {"op": "subscribe", **self.edge(edge), "hook": hook, "handle": handle}


class Stage(Moves[StateModel]):
    def __init__(self, config: GeneratorConfig, choices: Choices, theme: Theme) -> None:
        super().__init__(StateModel, config, choices, theme)
        self.undefined = draw_cast(choices, theme, config.separators)
        self.leads: list[Role] = []
        self.entities: list[str] = []
        self.forcefulness = choices.pick((0, 10, 25, 60))
        self._app_share = choices.pick((0, 0, 0, 0, 20, 100))
        count = len(self.undefined)
        late = choices.pick((0, 0, 0, 1, count))
        while len(self.undefined) > late:
            self.define_next()
        self.open_world(installed=not choices.percent(12))
        while self.undefined and (theme.name or not self.leads):
            self.define_next()
        if "state.worlds" in self.capabilities and choices.percent(25):
            self.open_world(installed=True)
        if not theme.name and choices.percent(35):
            self.wire(self.leads, self.survey(self.any_world()) if choices.percent(40) else ())

    def survey(self, world: str) -> list[Command]:
        op = self.choose.pick(("current", "current", "previous"))
        return [{"op": op, "world": world, "state": role.token} for role in self.leads[:5]]

    def listen(self, spot: Spot, edge: str, reads: Sequence[Command] = ()) -> str:
        """Add a callback that changes nothing, and give its handle."""
        handle = self.fresh("handle")
        self.send(spot.subscribe(edge, self.script(self.fresh("callback"), reads), handle))
        return handle

    def wire(self, roles: Sequence[Role], reads: Sequence[Command] = ()) -> None:
        """Make every transition of these tokens show in the trace."""
        for role in roles:
            for variant in role.focus:
                for edge in EDGES:
                    self.listen(Spot("", role.token, variant, variant), edge, reads)

    def define_next(self) -> None:
        role = self.undefined.pop(0)
        if self.send({"op": "define", "state": role.token, "variants": role.variants}) and role.focus:
            self.leads.append(role)

    def cast_another(self) -> None:
        token = self.choose.pick(names.TOKENS)
        if token not in self.model.tokens:
            variants = self.choose.some(names.VARIANTS[:3], 2)
            self.undefined.append(Role(token, variants, variants))
            self.define_next()

    def open_world(self, *, installed: bool) -> None:
        world = f"world {len(self.model.worlds) + 1}"
        if installed and "state.app" in self.capabilities and self.choose.percent(self._app_share):
            app = {"op": "app", "world": world, "handle": self.fresh("plugin")}
            if self.send({**app, "own_world": True} if self.choose.percent(50) else app):
                return
        if not self.send({"op": "world", "world": world}):
            return
        if "state.inspect" in self.capabilities and self.choose.percent(40):
            self.count_footprint(world)
        if installed:
            self.install(world)

    def count_footprint(self, world: str) -> None:
        """After the host has done, once, all that may make it register things of its own."""
        self.send({"op": "despawn", "world": world, "entity": self.spawn(world)})
        self.frame(world)
        self.send({"op": "footprint", "world": world})

    def install(self, world: str) -> None:
        self.send({"op": "install", "world": world, "handle": self.fresh("plugin")})

    def frame(self, world: str) -> bool:
        return self.builder.send_clearing_hooks({"op": "frame", "world": world})

    def spawn(self, world: str) -> str:
        entity = self.fresh("entity")
        if self.send({"op": "spawn", "world": world, "entity": entity}):
            self.entities.append(entity)
        return entity

    def any_world(self) -> str:
        return self.choose.pick(list(self.model.worlds))

    def spot(self, world: str | None = None, role: Role | None = None) -> Spot:
        """Mostly a transition that leads away from where the token is."""
        world, role = world or self.any_world(), role or self.choose.pick(self.leads)
        slot = self.model.worlds[world].slots.get(role.token)
        old = slot.current if slot else role.variants[0]
        new = self.choose.pick(role.focus)
        return Spot(world, role.token, old, self.choose.pick(role.focus) if new == old else new)

    def far_spot(self, world: str | None = None) -> Spot:
        """A transition from any variant."""
        role = self.choose.pick(self.leads)
        old, new = self.choose.pick(role.focus), self.choose.pick(role.focus)
        return Spot(world or self.any_world(), role.token, old, new)

    def role_of(self, spot: Spot) -> Role:
        return next(role for role in self.leads if role.token == spot.token)

    def forced(self) -> bool:
        return self.choose.percent(self.forcefulness)

    def recent_entities(self, world: str | None = None, *, alive: bool = False) -> list[str]:
        known = self.model.entities
        return [
            name
            for name in self.entities[-_WATCHED_ENTITIES:]
            if name in known and world in (None, known[name].world) and (known[name].alive or not alive)
        ]

    def ask_alive(self, entities: list[str]) -> None:
        for name in entities:
            if entity := self.model.entities.get(name):
                self.send({"op": "alive", "world": entity.world, "entity": name})

    def read_tokens(self, tokens: list[str]) -> None:
        inspect = "state.inspect" in self.capabilities
        for world in list(self.model.worlds.values()):
            reads = ("current", "previous", "pending") if inspect else ("current", "previous")
            for token in tokens:
                for op in reads if world.installed else (self.choose.pick(reads[:2]),):
                    self.send({"op": op, "world": world.name, "state": token})

    def observe(self) -> None:
        self.read_tokens([role.token for role in self.leads])
        self.ask_alive(self.recent_entities())

    def finish(self) -> None:
        for world in list(self.model.worlds):
            self.frame(world)
            self.frame(world)
        self.read_tokens(list(self.model.tokens))
        self.ask_alive(self.entities)
