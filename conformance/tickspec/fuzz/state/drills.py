"""Moves that take many tokens or variants through everything, so that no two can be confused unseen."""

from collections.abc import Sequence
from itertools import permutations

from tickspec.fuzz.state.cast import Role
from tickspec.fuzz.state.scripts import Scripts
from tickspec.fuzz.state.stage import EDGES, Spot
from tickspec.model import names


class Drills(Scripts):
    DRILLS = ("collisions",) * names.JOINT_BATCHES + ("lookalikes",) * len(names.FAMILIES)

    def cross(self, spot: Spot) -> bool:
        """Make the transition, even where it leads to the current variant."""
        self.send(spot.request(force=spot.old == spot.new))
        return self.frame(spot.world)

    def scoped(self, spot: Spot, edge: str) -> str:
        entity = self.spawn(spot.world)
        self.send(spot.scope(entity, edge))
        return entity

    def ask_every_label(self, roles: Sequence[Role]) -> None:
        for role in roles if "state.labels" in self.capabilities else ():
            for variant in role.focus:
                for edge in EDGES:
                    self.send({"op": "label", "state": role.token, "variant": variant, "edge": edge})

    def parade(self, world: str, roles: Sequence[Role], *, lingering: bool = False) -> None:
        """Take the tokens through their variants side by side, past an entity for each transition."""
        steps: list[list[tuple[Spot, str]]] = [[] for _ in range(max(len(role.variants) for role in roles))]
        for role in roles:
            old = self.spot(world, role).old
            for legs, new in zip(steps, self.choose.some(role.variants, len(role.variants)), strict=False):
                leg, old = Spot(world, role.token, old, new), new
                legs.append((leg, self.scoped(leg, self.choose.pick(EDGES))))
        for legs in steps:
            for leg, entity in legs:
                self.ask_alive([entity])
                self.send(leg.request(force=leg.old == leg.new))
            self.frame(world)
            if lingering:
                for leg, _ in legs:
                    self.send(leg.request())
                self.frame(world)
            for leg, entity in legs:
                self.send(leg.read("current"))
                self.send(leg.read("previous"))
                self.ask_alive([entity])

    def _swell_collisions(self, spot: Spot) -> None:
        self.wire(self.leads)
        self.ask_every_label(self.leads)
        self.parade(spot.world, self.leads)
        self.leads = self.choose.some(self.leads, 3)

    def _swell_lookalikes(self, spot: Spot) -> None:
        role = self.role_of(spot)
        self._swell_collisions(spot)
        for old, new in permutations(role.variants, 2):
            for variant in (old, new):
                self.send(Spot(spot.world, role.token, variant, variant).request())
                self.frame(spot.world)
            self.send(spot.read("current"))
        for number, only in enumerate(role.variants):
            token = names.numbered_token(number)
            self.send({"op": "define", "state": token, "variants": [only]})
            for stranger in role.variants:
                self.send(Spot(spot.world, token, only, stranger).request())
