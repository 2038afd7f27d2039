"""The moves of a generated case of world states."""

from itertools import cycle
from typing import ClassVar

from tickspec.models import names
from tickspec.models.moves import command
from tickspec.models.state.crowds import Crowds
from tickspec.models.state.schedule import INPUT, TRANSFORMS, TRANSITIONS, running_order
from tickspec.models.state.stage import EDGES, Spot
from tickspec.models.state.world import Disposer, Registration

_MOST_WORLDS = 4
_MOST_SYSTEMS = 5


class StateMoves(Crowds):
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
        spare = names.numbered_token(100 + len(self.draft.commands) % 900)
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

    def define_late(self) -> None:
        if self.undefined:
            self.define_next()
        elif len(self.leads) < 5:
            self.cast_another()

    def add_world(self) -> None:
        if len(self.model.worlds) < _MOST_WORLDS:
            self.open_world(installed=self.choose.percent(70))

    def add_world_with_systems(self) -> None:
        count = len(self.model.worlds)
        if "state.schedule" in self.capabilities and count < _MOST_WORLDS:
            self.open_world(installed=False)
            for world in list(self.model.worlds)[count:]:
                self._install_among_systems(world)

    def plug_in(self) -> None:
        self.install(self.any_world())

    def dispose(self) -> None:
        disposers = [(name, held) for name, held in self.model.handles.items() if isinstance(held, Disposer)]
        # With the only plugin gone the rest of a case sees little, so that is kept for few cases.
        is_last = sum(world.installed for world in self.model.worlds.values()) < 2
        reinstalls = "plugin.reinstall" in self.situations
        if "state.dispose" not in self.capabilities or (
            is_last and not reinstalls and self.choose.percent(60)
        ):
            return
        for handle, held in self.choose.some(disposers, 1):
            self.take_down(held.world.name, handle)
            if reinstalls:
                self.install(held.world.name)
            elif is_last:
                self.open_world(installed=True)

    def take_down(self, world: str, handle: str) -> None:
        if self.choose.percent(50):
            self.send(self.spot(world).request(force=self.forced()))
        for name, entity in list(self.model.entities.items()):
            if entity.world == world and entity.alive and entity.scopes:
                self.send({"op": "despawn", "world": world, "entity": name})
        if self.send({"op": "release", "handle": handle}):
            if self.choose.percent(40):
                self.define_late()
            self.send({"op": "footprint", "world": world})
            self.send(self.spot(world).request(force=self.forced()))
            self.frame(world)
            self.send({"op": "footprint", "world": world})

    def finish(self) -> None:
        super().finish()
        if self.leads and "state.dispose" in self.capabilities and self.choose.percent(30):
            for handle, held in list(self.model.handles.items()):
                if isinstance(held, Disposer) and not held.released:
                    self.take_down(held.world.name, handle)
                    self.observe()

    def add_system(self) -> None:
        """At some place in the running order, with no more constraints than keep that order single."""
        world = self.model.worlds[self.any_world()]
        order = running_order(world)
        if "state.schedule" not in self.capabilities or order is None or len(world.systems) >= _MOST_SYSTEMS:
            return
        if not world.installed:
            if not world.disposed and not world.systems:
                self._install_among_systems(world.name)
            return
        middle = order.index(TRANSITIONS)
        name = self.choose.pick((INPUT, TRANSFORMS, self.fresh("system")))
        lowest = middle + 1 if name == TRANSFORMS else 0
        place = self.choose.between(lowest, middle if name == INPUT else len(order))
        given = {TRANSITIONS} if name in (INPUT, TRANSFORMS) else set()
        after = [other for other in order[:place][-1:] if other not in given]
        before = [other for other in order[place:][:1] if other not in given]
        hook = self.write_script(self.fresh("routine"), self.spot(world.name), system=True)
        self.send(command("system", world=world.name, system=name, hook=hook, before=before, after=after))

    def mirror_systems(self) -> None:
        """One name for a system in every world, on alternate sides of the transitions."""
        if not {"state.schedule", "state.worlds"} <= self.capabilities:
            return
        if len(self.model.worlds) < 2:
            self.open_world(installed=True)
        name, worlds = self.fresh("system"), self.model.worlds
        bare = [each for each, world in worlds.items() if world.installed and not world.systems]
        for world, side in zip(bare, cycle(self.choose.some(("before", "after"), 2)), strict=False):
            hook = self.script(self.fresh("routine"), self.survey(world))
            self.send({"op": "system", "world": world, "system": name, "hook": hook, side: [TRANSITIONS]})
            self.cross(self.spot(world))

    def _install_among_systems(self, world: str) -> None:
        """The systems are there first, and may have run without the plugin."""
        anchored = self.choose.percent(50)
        first, second = (INPUT, TRANSFORMS) if anchored else (self.fresh("system"), self.fresh("system"))
        constraints = [] if anchored else [TRANSITIONS]
        added: list[str] = []
        for name in self.choose.pick(((first,), (second,), (first, second))):
            hook = self.script(self.fresh("routine"), self.survey(world))
            before, after = (constraints, []) if name == first else ([], [*added, *constraints])
            self.send(command("system", world=world, system=name, hook=hook, before=before, after=after))
            added.append(name)
        self.count_footprint(world)
        self.install(world)

    def ask_labels(self) -> None:
        self.ask_every_label(self.choose.some(self.leads, 1) * self.choose.between(1, 2))
