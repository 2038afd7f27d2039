"""Moves that reach the sizes which the rules of world states promise."""

from itertools import pairwise

from tickspec.fuzz.state.cast import Role
from tickspec.fuzz.state.drills import Drills
from tickspec.fuzz.state.stage import EDGES, Spot
from tickspec.model import names
from tickspec.model.state.data import Registration

_EDGE_CHOICES = (EDGES[:1], EDGES[1:], EDGES)


class Crowds(Drills):
    CROWDS = ("tokens", "variants", "callbacks", "entities", "grid", "idle_frames", "transitions", "turnover")

    def swell(self) -> None:
        world = self.any_world()
        if not self.model.worlds[world].installed:
            self.install(world)
        getattr(self, f"_swell_{self.theme.name}")(self.spot(world))

    def _room_for(self, thing: str) -> int:
        return self.theme.size(self.choose, self.model.left[thing])

    def _there_and_back(self, spot: Spot) -> None:
        self.cross(spot)
        self.cross(Spot(spot.world, spot.token, spot.new, spot.old))

    def cascade_through(self, spots: list[Spot]) -> None:
        """Request the first, and have a callback of each request the next."""
        for spot, following in pairwise(spots):
            hook = self.script(
                self.fresh("callback"),
                [following.request(force=following.old == following.new or self.forced())],
                once=True,
            )
            self.send(spot.subscribe(self.choose.pick(EDGES), hook, self.fresh("handle")))
        self.cross(spots[0])

    def _swell_tokens(self, spot: Spot) -> None:
        roles = [Role(token, variants, variants) for token, variants in self.model.tokens.items()]
        spots = [self.spot(spot.world, role) for role in self.choose.some(roles, len(roles))]
        shared = self.spawn(spot.world)
        for each in spots:
            self.listen(each, self.choose.pick(EDGES))
            self.scoped(each, self.choose.pick(EDGES))
            self.send(each.scope(shared, "exit"))
        for each in spots[: self.theme.in_turn((len(spots), len(spots) // 2))]:
            self.send(each.request(force=self.forced()))
        self.frame(spot.world)
        self.read_tokens(list(self.model.tokens))
        self.ask_alive(self.entities)
        self.cascade_through([self.spot(spot.world, role) for role in roles])
        self.read_tokens(list(self.model.tokens))

    def _swell_variants(self, spot: Spot) -> None:
        role = max(self.leads, key=lambda lead: len(lead.variants))
        self.wire(self.leads)
        self.ask_every_label(self.leads)
        spot = self.spot(spot.world, role)
        for variant in role.focus:
            leg = Spot(spot.world, role.token, variant, variant)
            self.send({**leg.read("marker"), "entity": self.scoped(leg, self.choose.pick(EDGES))})
        edge = self.theme.in_turn(EDGES)
        for variant in role.variants[::-1]:
            self.listen(Spot(spot.world, role.token, variant, variant), edge)
        self.parade(spot.world, [role], lingering=True)
        for number, repeated in enumerate(role.variants[-3:-1] + role.focus, 1):
            self.send(
                {
                    "op": "define",
                    "state": names.numbered_token(number),
                    "variants": [*role.variants[:-1], repeated],
                }
            )

    def _swell_grid(self, spot: Spot) -> None:
        self._swell_collisions(spot)

    def _swell_callbacks(self, spot: Spot) -> None:
        edges = self.theme.in_turn(_EDGE_CHOICES)
        count = self._room_for("callbacks")
        handles = [self.listen(spot, self.choose.pick(edges)) for _ in range(count)]
        self._there_and_back(spot)
        for place in self.choose.places(count, self.choose.between(1, 4)) if count else ():
            held = self.model.handles.get(handles[place])
            release = {"op": "release", "handle": handles[place]}
            if isinstance(held, Registration) and self.choose.percent(30):
                self.script(held.hook, [release], once=True)
            else:
                self.send(release)
        self._there_and_back(spot)
        self.cross(spot)
        # Hundreds of calls in every later transition would only cost time.
        for handle in self.choose.some(handles, count - 2):
            self.send({"op": "release", "handle": handle})

    def _swell_entities(self, spot: Spot) -> None:
        edges = self.theme.in_turn(_EDGE_CHOICES)
        mixed = edges == EDGES and self.choose.percent(50)
        entities = [
            self.scoped(self.far_spot(spot.world) if mixed else spot, self.choose.pick(edges))
            for _ in range(self._room_for("scopes"))
        ]
        self.spawn(spot.world)
        for entity in self.choose.some(entities, self.choose.pick((0, 0, 3, 40))):
            self.send({"op": "despawn", "world": spot.world, "entity": entity})
            self.spawn(spot.world)
        self.cross(spot)
        self.ask_alive(self.entities)
        del self.entities[:-8]

    def _swell_idle_frames(self, spot: Spot) -> None:
        self.listen(spot, "enter")
        self.cross(spot)
        self.cross(self.spot(spot.world, self.role_of(spot)))
        if self.spot(spot.world, self.role_of(spot)).old == spot.new:
            self.cross(Spot(spot.world, spot.token, spot.new, spot.old))
        onward = self.spot(spot.world, self.role_of(spot))
        self.scoped(onward, self.choose.pick(EDGES))
        for _ in range(self._room_for("frames") - 20):
            self.frame(spot.world)
        self.observe()
        self.send(onward.request(force=onward.old == onward.new or self.theme.in_turn((False, True))))
        self.frame(spot.world)

    def _swell_transitions(self, spot: Spot) -> None:
        role = self.role_of(spot)
        for edge in EDGES:
            self.listen(spot, edge)
        with_scopes, read = self.theme.in_turn(((True, "current"), (False, "previous")))
        self._chain(spot, frames=min(300, self.model.left["frames"] // 3))
        for _ in range(self._room_for("frames") - 20):
            spot = self.spot(spot.world, role)
            entities = [self.scoped(spot, self.choose.pick(EDGES))] if with_scopes else []
            if not self.cross(spot):
                break
            self.send(spot.read(read))
            self.ask_alive(entities)
        del self.entities[:-8]

    def _chain(self, spot: Spot, frames: int) -> None:
        """Callbacks keep the token going, with no request from outside."""
        back, handles = Spot(spot.world, spot.token, spot.new, spot.old), []
        for leg, onward in ((spot, back), (back, spot)) if spot.old != spot.new else ():
            handles.append(self.fresh("handle"))
            self.send(
                leg.subscribe("enter", self.script(self.fresh("callback"), [onward.request()]), handles[-1])
            )
        self.send(spot.request())
        for _ in range(frames):
            self.frame(spot.world)
        for handle in handles:
            self.send({"op": "release", "handle": handle})

    def _swell_turnover(self, spot: Spot) -> None:
        """Things come and go, so counters grow and ids are used again while few are alive."""
        edge = self.choose.pick(EDGES)
        self.listen(spot, edge)
        veterans = [self.scoped(spot, edge), self.spawn(spot.world)]
        for _ in range(self._room_for("callbacks") - 4):
            self.send({"op": "release", "handle": self.listen(spot, edge)})
            self.send({"op": "despawn", "world": spot.world, "entity": self.scoped(spot, edge)})
            self.send(self.spot(spot.world, self.role_of(spot)).request())
        self.listen(spot, edge)
        self.entities[-4:] = veterans
        self.spawn(spot.world)
        self.scoped(spot, edge)
        self.cross(spot)
