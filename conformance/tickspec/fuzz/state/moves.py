"""The moves of a generated case of world states."""

from typing import ClassVar

from tickspec.fuzz.moves import command
from tickspec.fuzz.state.hosting import Hosting
from tickspec.fuzz.state.stage import EDGES, Spot
from tickspec.model import names
from tickspec.model.state.data import Registration
from tickspec.model.state.schedule import TRANSITIONS


class StateMoves(Hosting):
    MOVES: ClassVar[dict[str, int]] = {
        "stage_transition": 10,
        "transition": 6,
        "transition_all": 5,
        "meddle": 4,
        "cascade": 1,
        "revisit": 2,
        "request": 4,
        "run_frame": 5,
        "subscribe": 4,
        "share_callback": 1,
        "rescript": 2,
        "release": 2,
        "scope": 4,
        "scope_again": 2,
        "despawn": 2,
        "thin_out": 1,
        "request_wrongly": 1,
        "define_wrongly": 1,
        "define_late": 2,
        "add_world": 1,
        "add_world_with_systems": 1,
        "plug_in": 1,
        "dispose": 2,
        "mirror_systems": 1,
        "add_system": 2,
        "ask_labels": 1,
    }
    COMPANIONS: ClassVar[dict[str, tuple[str, ...]]] = {"callback.snapshot": ("callback.order",)}

    def make(self, move: str) -> None:
        # A failed rule about names can leave a case without a token.
        if self.leads:
            super().make(move)

    def swell(self) -> None:
        if self.leads:
            super().swell()

    def stage_transition(self) -> None:
        """Give a transition something to do in its steps, then run it."""
        spot = self.spot()
        if self.choose.percent(15):
            spot = Spot(spot.world, spot.token, spot.old, spot.old)
        self._furnish(spot)
        self.send(spot.request(force=spot.old == spot.new or self.forced()))
        self.frame(spot.world)
        if self.choose.percent(25):
            self.observe()
            self.cross(Spot(spot.world, spot.token, spot.new, spot.old))
            self.cross(spot)

    def _furnish(self, spot: Spot) -> None:
        for edge in EDGES:
            for _ in range(self.choose.pick((0, 1, 1, 0, 2, 3))):
                self.send(spot.scope(self.spawn(spot.world), edge))
        for edge in EDGES:
            for _ in range(self.choose.pick((0, 1, 1, 0, 2, 3))):
                self.add_callback(spot, edge)
        if self.choose.percent(10):
            shared = self.script(self.fresh("callback"))
            for edge in EDGES:
                self.send(spot.subscribe(edge, shared, self.fresh("handle")))

    def transition(self) -> None:
        spot = self.spot()
        self.send(spot.request(force=self.forced()))
        self.frame(spot.world)

    def transition_all(self) -> None:
        world = self.any_world()
        self.planned = [self.spot(world, role) for role in self.choose.some(self.leads, 5)]
        shared = self.script(self.fresh("callback")) if self.choose.percent(10) else None
        for spot in self.planned:
            if self.choose.percent(30):
                self.scoped(spot, self.choose.pick(EDGES))
        for spot in self.planned:
            if shared:
                self.send(spot.subscribe(self.choose.pick(EDGES), shared, self.fresh("handle")))
            elif self.choose.percent(60):
                self.add_callback(spot, self.choose.pick(EDGES))
            self.send(spot.request(force=self.forced()))
        self.planned = []
        self.frame(world)

    def meddle(self) -> None:
        """A system or another token's callback acts on a transition that is due in the same frame."""
        world = self.any_world()
        *others, spot = (self.spot(world, role) for role in self.choose.some(self.leads, 2))
        self.wire([self.role_of(spot)] if self.choose.percent(30) else [])
        self.scoped(spot, self.choose.pick(EDGES))
        script = self.choose.pick((self.act_spawn, self.act_spawn, self.act_replace, self.act_think_again))(
            spot
        )
        hook = self.script(self.fresh("callback"), script, once=True)
        if self.choose.percent(40):
            self.write_script(hook, spot, system=True)
        if others and self.choose.percent(70):
            self.send(others[0].subscribe(self.choose.pick(EDGES), hook, self.fresh("handle")))
            self.send(others[0].request())
        elif self.model.worlds[world].installed and not self.model.worlds[world].systems:
            self.send(
                command("system", world=world, system=self.fresh("system"), hook=hook, before=[TRANSITIONS])
            )
        self.cross(spot)

    def cascade(self) -> None:
        world = self.any_world()
        roles = self.leads[:5] if self.choose.percent(50) else self.choose.some(self.leads, 5)
        self.cascade_through([self.spot(world, role) for role in roles])

    def revisit(self) -> None:
        """Go back and forth, or force the same variant, several times over."""
        spot = self.spot()
        with_scopes = self.choose.percent(50)
        for _ in range(self.choose.between(2, 6)):
            if with_scopes:
                self.send(spot.scope(self.spawn(spot.world), self.choose.pick(EDGES)))
            self.send(spot.request(force=spot.old == spot.new))
            self.frame(spot.world)
            spot = Spot(spot.world, spot.token, spot.new, spot.old)

    def request(self) -> None:
        spot = self.spot()
        for _ in range(self.choose.pick((1, 1, 2, 3))):
            variant = self.choose.pick((spot.new, spot.old, self.choose.pick(self.role_of(spot).focus)))
            self.send(Spot(spot.world, spot.token, spot.old, variant).request(force=self.choose.percent(35)))

    def run_frame(self) -> None:
        world = self.any_world()
        for _ in range(self.choose.pick((1, 1, 1, 2, 4))):
            self.frame(world)

    def subscribe(self) -> None:
        self.add_callback(self.far_spot(), self.choose.pick(EDGES))

    def _registrations(self) -> dict[str, Registration]:
        return {name: held for name, held in self.model.handles.items() if isinstance(held, Registration)}

    def share_callback(self) -> None:
        """Add a function again: elsewhere, or where it has been released."""
        for held in self.choose.some(self._registrations().values(), 1):
            token, edge, variant = held.key
            spot = Spot("", token, variant, variant) if self.choose.percent(50) else self.far_spot()
            edge = self.choose.pick((edge, *EDGES))
            self.send(spot.subscribe(edge, held.hook, self.fresh("handle")))

    def rescript(self) -> None:
        tokens = {role.token: role for role in self.leads}
        for handle, held in self.choose.some(self._registrations().items(), 1):
            if role := tokens.get(held.key[0]):
                self.write_script(held.hook, self.spot(role=role), None if held.released else handle)

    def release(self) -> None:
        for handle in self.choose.some(self.live_handles(), self.choose.pick((1, 1, 2, 3))):
            self.send({"op": "release", "handle": handle})

    def scope(self) -> None:
        spot = self.far_spot() if self.choose.percent(50) else self.spot()
        entity = self.spawn(spot.world)
        if "scope.unknown-variant" in self.situations:
            self.send(Spot(spot.world, spot.token, names.UNKNOWN, names.UNKNOWN).scope(entity, "exit"))
        if self.choose.percent(85):
            self.send(spot.scope(entity, self.choose.pick(EDGES)))
        self._read_markers(spot.world, entity)

    def scope_again(self) -> None:
        spot = self.spot()
        for entity in self.choose.some(self.recent_entities(spot.world, alive=True), 2):
            self.send(spot.scope(entity, self.choose.pick(EDGES)))
            self._read_markers(spot.world, entity)

    def _read_markers(self, world: str, entity: str) -> None:
        if "state.inspect" in self.capabilities and self.choose.percent(50):
            for role in self.leads:
                self.send({"op": "marker", "world": world, "entity": entity, "state": role.token})

    def despawn(self) -> None:
        """And often spawn another, which may get the same id."""
        spot = self.spot()
        for entity in self.choose.some(self.recent_entities(spot.world), self.choose.pick((1, 1, 2))):
            self.send({"op": "despawn", "world": spot.world, "entity": entity})
            if self.choose.percent(60):
                heir = self.spawn(spot.world)
                self._read_markers(spot.world, heir)
                if self.choose.percent(40):
                    self.send(self.far_spot(spot.world).scope(heir, self.choose.pick(EDGES)))

    def thin_out(self) -> None:
        """Take entities from the middle of one scope's storage, and see that the rest still go."""
        spot, edge = self.spot(), self.choose.pick(EDGES)
        for _ in range(self.choose.pick((1, 1, 2))):
            herd = [self.scoped(spot, edge) for _ in range(self.choose.between(3, 5))]
            for entity in self.choose.some(herd, self.choose.between(1, 3)):
                self.send({"op": "despawn", "world": spot.world, "entity": entity})
                if self.choose.percent(40):
                    self.scoped(spot, self.choose.pick(EDGES))
        self.cross(spot)

    def request_wrongly(self) -> None:
        spot = self.spot()
        if self.choose.percent(50):
            self.send(spot.request(force=self.forced()))
        foreign = self.choose.pick(self.choose.pick(self.leads).focus)
        near = self.choose.some((*names.near_misses(spot.new), "", "__proto__", spot.token), 4)
        for wrong in self.choose.pick(([names.UNKNOWN], [foreign], near)):
            self.send(Spot(spot.world, spot.token, spot.old, wrong).request(force=self.choose.percent(40)))

    def define_wrongly(self) -> None:
        role = self.choose.pick(self.leads)
        usable = self.choose.pick((role.variants, role.variants[::-1], list(names.VARIANTS[3:])))
        repeating = list(usable[:299])
        repeating.insert(
            self.choose.pick((len(repeating), 0, 1)), self.choose.pick((usable[0], repeating[-1]))
        )
        unusable = self.choose.pick(([], repeating, repeating))
        spare = names.numbered_token(100 + len(self.builder.commands) % 900)
        attempts = ((role.token, usable), (spare, unusable), (role.token, usable), (role.token, unusable))
        token, variants = self.choose.pick(attempts)
        self.send({"op": "define", "state": token, "variants": variants})
        if "define.rejected-leaves-nothing" in self.situations:
            self.send({"op": "define", "state": token, "variants": usable})
        for refused in self.choose.some(variants, 2):
            self.send(Spot(self.any_world(), token, refused, refused).request())
        if self.choose.percent(20):
            self.send({"op": "codes"})
        if self.choose.percent(40):
            self.define_late()
        if self.choose.percent(40):
            self.add_world()
            self.transition_all()

    def ask_labels(self) -> None:
        self.ask_every_label(self.choose.some(self.leads, 1) * self.choose.between(1, 2))
