"""Moves that reach the sizes which the rules of world states promise."""

from tickspec.models.state.cast import Role
from tickspec.models.state.scripts import Scripts
from tickspec.models.state.stage import EDGES, Spot


class Crowds(Scripts):
    CROWDS = ("tokens", "variants", "callbacks", "entities", "idle frames", "transitions", "turnover")

    def swell(self) -> None:
        usual, self.choose = self.choose, self.choose.fork()
        world = self.any_world()
        if not self.model.worlds[world].installed:
            self.install(world)
        getattr(self, "_crowd_" + str(self.crowd).replace(" ", "_"))(self.spot(world))
        self.choose = usual

    def _room_for(self, thing: str) -> int:
        return self.choose.size(self.model.left[thing])

    def _cross(self, spot: Spot) -> bool:
        """Make the transition, even where it leads to the current variant."""
        self.send(spot.request(force=spot.old == spot.new))
        return self.frame(spot.world)

    def _there_and_back(self, spot: Spot) -> None:
        self._cross(spot)
        self._cross(Spot(spot.world, spot.token, spot.new, spot.old))

    def _listen(self, spot: Spot, edge: str) -> str:
        handle = self.fresh("handle")
        self.send(spot.subscribe(edge, self.script(self.fresh("callback")), handle))
        return handle

    def _scoped(self, spot: Spot, edge: str) -> str:
        entity = self.spawn(spot.world)
        self.send(spot.scope(entity, edge))
        return entity

    def _crowd_tokens(self, spot: Spot) -> None:
        roles = [Role(token, variants, variants) for token, variants in self.model.tokens.items()]
        spots = [self.spot(spot.world, role) for role in self.choose.some(roles, len(roles))]
        shared = self.spawn(spot.world)
        with_callbacks, with_scopes = self.choose.percent(70), self.choose.percent(70)
        for each in spots:
            if with_callbacks:
                self._listen(each, self.choose.pick(EDGES))
            if with_scopes:
                self._scoped(each, self.choose.pick(EDGES))
                self.send(each.scope(shared, "exit"))
        for each in spots[: self.choose.pick((len(spots), len(spots), len(spots) // 2))]:
            self.send(each.request(force=self.forced()))
        self.frame(spot.world)
        self.read_tokens(list(self.model.tokens))
        self.ask_alive(self.entities)

    def _crowd_variants(self, spot: Spot) -> None:
        role = max(self.leads, key=lambda lead: len(lead.variants))
        spot = self.spot(spot.world, role)
        whole_tour = self.choose.percent(25)
        route = [spot.old, *(role.variants[1:] if whole_tour else role.focus)]
        legs = [Spot(spot.world, role.token, old, new) for old, new in zip(route, route[1:], strict=False)]
        edge = self.choose.pick(EDGES)
        entities = [self._scoped(leg, edge) for leg in legs]
        for leg in legs:
            self._listen(leg, edge)
            if not whole_tour:
                self.send({"op": "label", **leg.edge(edge)})
        for place, leg in enumerate(legs):
            self.send({**leg.read("marker"), "entity": entities[place]})
            self._cross(leg)
            self.send(leg.read("current"))
            self.send(leg.read("previous"))
            self.ask_alive(entities[place : place + 2] if whole_tour else entities)

    def _crowd_callbacks(self, spot: Spot) -> None:
        edges = self.choose.pick((EDGES[:1], EDGES[1:], EDGES))
        count = self._room_for("callbacks")
        handles = [self._listen(spot, self.choose.pick(edges)) for _ in range(count)]
        self._there_and_back(spot)
        for place in self.choose.places(count, self.choose.between(1, 4)) if count else ():
            held = self.model.handles.get(handles[place])
            release = {"op": "release", "handle": handles[place]}
            if held is not None and self.choose.percent(30):
                self.script(getattr(held, "hook", ""), [release], once=True)
            else:
                self.send(release)
        self._there_and_back(spot)
        self._cross(spot)
        # Hundreds of calls in every later transition would only cost time.
        for handle in self.choose.some(handles, count - 2):
            self.send({"op": "release", "handle": handle})

    def _crowd_entities(self, spot: Spot) -> None:
        edges = self.choose.pick((EDGES[:1], EDGES[1:], EDGES))
        mixed = self.choose.percent(30)
        entities = [
            self._scoped(self.far_spot(spot.world) if mixed else spot, self.choose.pick(edges))
            for _ in range(self._room_for("scopes"))
        ]
        self.spawn(spot.world)
        for entity in self.choose.some(entities, self.choose.pick((0, 0, 3, 40))):
            self.send({"op": "despawn", "world": spot.world, "entity": entity})
            self.spawn(spot.world)
        self._cross(spot)
        self.ask_alive(self.entities)
        del self.entities[:-8]

    def _crowd_idle_frames(self, spot: Spot) -> None:
        self._listen(spot, "enter")
        self._cross(spot)
        onward = self.spot(spot.world, self.role_of(spot))
        self._scoped(onward, self.choose.pick(EDGES))
        for _ in range(self._room_for("frames") - 20):
            self.frame(spot.world)
        self.observe()
        self._cross(onward)

    def _crowd_transitions(self, spot: Spot) -> None:
        role = self.role_of(spot)
        for edge in EDGES:
            self._listen(spot, edge)
        with_scopes, read = self.choose.percent(50), self.choose.pick(("current", "previous"))
        for _ in range(self._room_for("frames") - 20):
            spot = self.spot(spot.world, role)
            entities = [self._scoped(spot, self.choose.pick(EDGES))] if with_scopes else []
            if not self._cross(spot):
                break
            self.send(spot.read(read))
            self.ask_alive(entities)
        del self.entities[:-8]

    def _crowd_turnover(self, spot: Spot) -> None:
        """Things come and go, so counters grow and ids are used again while few are alive."""
        edge = self.choose.pick(EDGES)
        self._listen(spot, edge)
        veterans = [self._scoped(spot, edge), self.spawn(spot.world)]
        for _ in range(self._room_for("callbacks") - 4):
            self.send({"op": "release", "handle": self._listen(spot, edge)})
            self.send({"op": "despawn", "world": spot.world, "entity": self._scoped(spot, edge)})
            self.send(self.spot(spot.world, self.role_of(spot)).request())
        self._listen(spot, edge)
        self.entities[-4:] = veterans
        self.spawn(spot.world)
        self._scoped(spot, edge)
        self._cross(spot)
