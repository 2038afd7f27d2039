"""What the callbacks and systems of a generated case do."""

from typing import ClassVar

from tickspec.fuzz.choices import Choices
from tickspec.fuzz.moves import GeneratorConfig
from tickspec.fuzz.state.stage import EDGES, Spot, Stage
from tickspec.fuzz.themes import Theme
from tickspec.model import names
from tickspec.model.state.data import Registration
from tickspec.protocol import Command

# Repeating one of these would leave the case's bounds, or never end where callbacks are not snapshotted.
_ONLY_ONCE = frozenset({"subscribe", "release", "define"})


class Scripts(Stage):
    """An action is a method that gives a few commands for a hook that runs at `spot`."""

    ACTIONS: ClassVar[dict[str, int]] = {
        "act_read": 3,
        "act_survey": 1,
        "act_look": 3,
        "act_chain": 3,
        "act_request_elsewhere": 3,
        "act_request_wrongly": 1,
        "act_spawn": 3,
        "act_scope_again": 1,
        "act_despawn": 1,
        "act_replace": 1,
        "act_think_again": 2,
        "act_subscribe": 1,
        "act_release": 1,
        "act_leave": 2,
        "act_throw": 2,
    }

    def __init__(self, config: GeneratorConfig, choices: Choices, theme: Theme) -> None:
        super().__init__(config, choices, theme)
        self.actions = choices.mix(self.ACTIONS)
        self.scriptedness = choices.pick((0, 40, 70, 100, 100))
        self._recklessness = choices.pick((0, 0, 0, 10, 35))
        self.planned: list[Spot] = []
        """The transitions of the coming frame, for scripts to meddle with."""
        self._own_handle: str | None = None
        for situation, action in (
            ("plugin.token-in-callback", "act_define"),
            ("callback.snapshot", "act_subscribe"),
            ("callback.snapshot", "act_release"),
            ("pipeline.chained-same", "act_retry"),
            ("throw.ends-frame", "act_throw"),
        ):
            if situation in self.situations:
                self.actions += [action] * 8
                self.scriptedness = 70

    def write_script(self, hook: str, spot: Spot, handle: str | None = None, *, system: bool = False) -> str:
        self._own_handle = handle
        do: list[Command] = []
        for _ in range(self.choose.pick((1, 1, 2, 2, 3))):
            action = self.choose.pick(self.actions)
            if not (system and action == "act_throw"):
                do += getattr(self, action)(spot)
            if do and do[-1]["op"] == "throw":
                break
        else:
            # Whatever a script has done, an error straight after must not undo it.
            if not system and self.choose.percent(self._recklessness):
                do += self.act_throw(spot)
        once = self.choose.percent(55) or any(each["op"] in _ONLY_ONCE for each in do)
        # A result means nothing. It is never false, which is how some languages fail.
        return self.script(hook, do, True if self.choose.percent(15) else None, once=once)

    def add_callback(self, spot: Spot, edge: str) -> None:
        hook, handle = self.fresh("callback"), self.fresh("handle")
        if self.choose.percent(self.scriptedness):
            self.write_script(hook, spot, handle)
        else:
            self.script(hook)
        self.send(spot.subscribe(edge, hook, handle))

    def live_handles(self) -> list[str]:
        again = "callback.handles" in self.situations
        return [
            name
            for name, held in self.model.handles.items()
            if isinstance(held, Registration) and (again or not held.released)
        ]

    def _nearby(self, spot: Spot) -> Spot:
        return spot if self.choose.percent(65) else self._elsewhere(spot)

    def _elsewhere(self, spot: Spot) -> Spot:
        if self.planned and self.choose.percent(70):
            return self.choose.pick(self.planned)
        return self.spot(spot.world if self.choose.percent(70) else None)

    def act_survey(self, spot: Spot) -> list[Command]:
        return self.survey(spot.world)

    def act_read(self, spot: Spot) -> list[Command]:
        spot = self._nearby(spot)
        return [spot.read("current"), spot.read("previous")]

    def act_look(self, spot: Spot) -> list[Command]:
        entities = self.recent_entities(spot.world)[-3:]
        return [{"op": "alive", "world": spot.world, "entity": entity} for entity in entities]

    def act_chain(self, spot: Spot) -> list[Command]:
        target = self.choose.pick(self.role_of(spot).focus)
        return [Spot(spot.world, spot.token, spot.new, target).request(force=self.choose.percent(35))]

    def act_retry(self, spot: Spot) -> list[Command]:
        return [spot.request(force=self.forced())]

    def act_request_elsewhere(self, spot: Spot) -> list[Command]:
        there = self._elsewhere(spot)
        if self.choose.percent(30):
            return [
                Spot(there.world, there.token, there.old, there.old).request(force=self.choose.percent(60))
            ]
        return [there.request(force=self.forced())]

    def act_request_wrongly(self, spot: Spot) -> list[Command]:
        return [Spot(spot.world, spot.token, spot.old, names.UNKNOWN).request(force=self.forced())]

    def act_spawn(self, spot: Spot) -> list[Command]:
        entity = self.fresh("entity")
        self.entities.append(entity)
        onward = Spot(spot.world, spot.token, spot.new, spot.old)
        target = self.choose.pick((spot, spot, onward, self._elsewhere(spot), self._elsewhere(spot), None))
        spawn = {"op": "spawn", "world": (target or spot).world, "entity": entity}
        return [spawn, target.scope(entity, self.choose.pick(EDGES))] if target else [spawn]

    def act_scope_again(self, spot: Spot) -> list[Command]:
        spot = self._nearby(spot)
        entities = self.choose.some(self.recent_entities(spot.world, alive=True), 1)
        return [spot.scope(entity, self.choose.pick(EDGES)) for entity in entities]

    def act_despawn(self, spot: Spot) -> list[Command]:
        entities = self.choose.some(self.recent_entities(spot.world)[-3:], 1)
        return [{"op": "despawn", "world": spot.world, "entity": entity} for entity in entities]

    def act_replace(self, spot: Spot) -> list[Command]:
        """The heir may get the id of one that this transition was about to take."""
        scoped = [
            name for name in self.recent_entities(spot.world, alive=True) if self.model.entities[name].scopes
        ]
        heir = self.fresh("entity")
        self.entities.append(heir)
        return [
            *({"op": "despawn", "world": spot.world, "entity": entity} for entity in scoped[-2:]),
            {"op": "spawn", "world": spot.world, "entity": heir},
        ]

    def act_think_again(self, spot: Spot) -> list[Command]:
        """Do a thing and at once undo or repeat it, which a buffer of deferred work gets wrong."""
        if self.choose.percent(35):
            (adding,) = self.act_subscribe(spot)
            return [adding, {"op": "release", "handle": adding["handle"]}]
        entity, there = self.fresh("entity"), self._nearby(spot)
        self.entities.append(entity)
        subject = {"world": there.world, "entity": entity}
        second_thoughts = (there.scope(entity, self.choose.pick(EDGES)), {"op": "despawn", **subject})
        return [
            {"op": "spawn", **subject},
            there.scope(entity, self.choose.pick(EDGES)),
            self.choose.pick(second_thoughts),
        ]

    def act_subscribe(self, spot: Spot) -> list[Command]:
        spot = spot if "callback.snapshot" in self.situations else self.far_spot()
        hook = self.script(self.fresh("callback"))
        return [spot.subscribe(self.choose.pick(EDGES), hook, self.fresh("handle"))]

    def act_release(self, spot: Spot) -> list[Command]:
        return [
            {"op": "release", "handle": handle} for handle in self.choose.some(self.live_handles()[-4:], 1)
        ]

    def act_leave(self, spot: Spot) -> list[Command]:
        handle, self._own_handle = self._own_handle, None
        return [{"op": "release", "handle": handle}] if handle else []

    def act_throw(self, spot: Spot) -> list[Command]:
        return [{"op": "throw", "tag": self.fresh("error")}] if "throw" in self.capabilities else []

    def act_define(self, spot: Spot) -> list[Command]:
        token, variants = names.numbered_token(len(self.builder.commands) % 1000), list(names.VARIANTS[:2])
        request = Spot(spot.world, token, *variants).request()
        return [{"op": "define", "state": token, "variants": variants}, request]
