"""A seeded case of world states: what it has made so far, and the commands that every action needs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tickspec.fuzz.choices import Choices
from tickspec.fuzz.generator import GeneratedCase
from tickspec.fuzz.state.tokens import TokenPlan, draw_tokens
from tickspec.model.case_builder import GeneratorConfig
from tickspec.model.state.commands import StateModel
from tickspec.model.state.data import Registration
from tickspec.protocol import Command

EDGES = ("exit", "enter")
_WATCHED_ENTITIES = 8
_COMPANIONS = {"callback.snapshot": ("callback.order",)}


@dataclass(frozen=True, slots=True)
class PlannedTransition:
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


ScriptPart = Callable[["StateCase", PlannedTransition], list[Command]]
"""Gives a few commands for a hook that runs during the transition."""


class StateCase(GeneratedCase[StateModel]):
    def __init__(self, config: GeneratorConfig, choices: Choices) -> None:
        super().__init__(StateModel, config, choices, _COMPANIONS)
        self.undefined = draw_tokens(choices, self.model.limit("variants"))
        self.active_tokens: list[TokenPlan] = []
        """The tokens that actions use."""
        self.entities: list[str] = []
        self.force_percent = choices.pick((0, 10, 25, 60))
        self.app_percent = choices.pick((0, 0, 0, 0, 20, 100))
        self.script_parts: list[ScriptPart] = []
        self.script_percent = self.throw_percent = 0
        self.due: list[PlannedTransition] = []
        """The transitions of the coming frame, for scripts to act on."""
        self.own_handle: str | None = None
        """The handle of the callback whose script is being written."""

    def token_reads(self, world: str) -> list[Command]:
        op = self.choose.pick(("current", "current", "previous"))
        return [{"op": op, "world": world, "state": plan.token} for plan in self.active_tokens[:5]]

    def add_passive_callback(
        self, transition: PlannedTransition, edge: str, reads: Sequence[Command] = ()
    ) -> str:
        """Add a callback that changes nothing, and give its handle."""
        handle = self.new_name("handle")
        self.send(transition.subscribe(edge, self.script(self.new_name("callback"), reads), handle))
        return handle

    def watch_transitions(self, plans: Sequence[TokenPlan], reads: Sequence[Command] = ()) -> None:
        """Make every transition of these tokens show in the trace."""
        for plan in plans:
            for variant in plan.variants:
                for edge in EDGES:
                    self.add_passive_callback(
                        PlannedTransition("", plan.token, variant, variant), edge, reads
                    )

    def frame(self, world: str) -> bool:
        return self.builder.send_clearing_hooks({"op": "frame", "world": world})

    def spawn(self, world: str) -> str:
        entity = self.new_name("entity")
        if self.send({"op": "spawn", "world": world, "entity": entity}):
            self.entities.append(entity)
        return entity

    def spawn_scoped(self, transition: PlannedTransition, edge: str) -> str:
        entity = self.spawn(transition.world)
        self.send(transition.scope(entity, edge))
        return entity

    def perform(self, transition: PlannedTransition) -> bool:
        """Make the transition, even where it leads to the current variant."""
        self.send(transition.request(force=transition.old == transition.new))
        return self.frame(transition.world)

    def any_world(self) -> str:
        return self.choose.pick(list(self.model.worlds))

    def next_transition(self, world: str | None = None, plan: TokenPlan | None = None) -> PlannedTransition:
        """Mostly a transition that leads away from where the token is."""
        world, plan = world or self.any_world(), plan or self.choose.pick(self.active_tokens)
        slot = self.model.worlds[world].slots.get(plan.token)
        old = slot.current if slot else plan.variants[0]
        new = self.choose.pick(plan.variants)
        return PlannedTransition(
            world, plan.token, old, self.choose.pick(plan.variants) if new == old else new
        )

    def any_transition(self, world: str | None = None) -> PlannedTransition:
        """A transition from any variant."""
        plan = self.choose.pick(self.active_tokens)
        old, new = self.choose.pick(plan.variants), self.choose.pick(plan.variants)
        return PlannedTransition(world or self.any_world(), plan.token, old, new)

    def plan_of(self, transition: PlannedTransition) -> TokenPlan:
        return next(plan for plan in self.active_tokens if plan.token == transition.token)

    def forced(self) -> bool:
        return self.choose.percent(self.force_percent)

    def recent_entities(self, world: str | None = None, *, alive: bool = False) -> list[str]:
        known = self.model.entities
        return [
            name
            for name in self.entities[-_WATCHED_ENTITIES:]
            if name in known and world in (None, known[name].world) and (known[name].alive or not alive)
        ]

    def live_handles(self) -> list[str]:
        again = "callback.handles" in self.situations
        return [
            name
            for name, held in self.model.handles.items()
            if isinstance(held, Registration) and (again or not held.released)
        ]

    def ask_alive(self, entities: list[str]) -> None:
        for name in entities:
            if entity := self.model.entities.get(name):
                self.send({"op": "alive", "world": entity.world, "entity": name})

    def ask_every_label(self, plans: Sequence[TokenPlan]) -> None:
        for plan in plans if "state.labels" in self.capabilities else ():
            for variant in plan.variants:
                for edge in EDGES:
                    self.send({"op": "label", "state": plan.token, "variant": variant, "edge": edge})

    def read_tokens(self, tokens: list[str]) -> None:
        inspect = "state.inspect" in self.capabilities
        for world in list(self.model.worlds.values()):
            reads = ("current", "previous", "pending") if inspect else ("current", "previous")
            for token in tokens:
                for op in reads if world.installed else (self.choose.pick(reads[:2]),):
                    self.send({"op": op, "world": world.name, "state": token})

    def observe(self) -> None:
        self.read_tokens([plan.token for plan in self.active_tokens])
        self.ask_alive(self.recent_entities())
