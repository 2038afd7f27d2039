"""The baseline world states."""

import json

from tests.faults.baseline.host import Host
from tests.faults.baseline.world import (
    ALREADY_DEFINED,
    DEFAULT_REQUIRED,
    INPUT,
    INVALID_VARIANT,
    MODES,
    NOT_REGISTERED,
    TRANSFORMS,
    TRANSITIONS,
    Marker,
    Registration,
    Request,
    Slot,
    StateError,
    Token,
)
from tickspec.adapter import ErrorResult


class States(Host):
    declares = ("state.worlds", "state.dispose")

    def __init__(self):
        self.reset()

    def reset(self):
        # Clearing brings back the class attributes that planted backends use as initial values.
        vars(self).clear()
        self.tokens, self.callbacks, self.worlds, self.memo = {}, {}, [], {}
        self.serving = None

    # Tokens and errors

    def define(self, name, variants):
        self.check_name(name, variants)
        self.check_variants(name, variants)
        token = self.tokens[name] = self.make_token(name, variants)
        self.announce(token)
        return token

    def check_name(self, name, variants):
        if self.is_taken(name):
            raise self.error(ALREADY_DEFINED, name=name)

    def is_taken(self, name):
        return name in self.tokens

    def check_variants(self, name, variants):
        if not variants or self.has_repeat(variants):
            raise self.error(DEFAULT_REQUIRED, name=name)

    def has_repeat(self, variants):
        return len(set(variants)) < len(variants)

    def make_token(self, name, variants):
        indices = {each: index for index, each in enumerate(variants)}
        return Token(name, variants, variants[0], indices, len(self.tokens))

    def describe(self, token):
        return token.name, token.variants, token.default, token.indices

    def error(self, code, **detail):
        return StateError(code, detail)

    def codes(self):
        return [ALREADY_DEFINED, NOT_REGISTERED, INVALID_VARIANT, DEFAULT_REQUIRED]

    # The plugin

    def announce(self, token):
        for world in self.worlds:
            self.adopt(world, token)

    def adopt(self, world, token):
        world.slots[token] = Slot(world, token, token.default, token.default)
        world.components.add(self.component(token))

    def install(self, world):
        if world.installed:
            return self.install_again(world)
        world.installed = True
        self.worlds.append(world)
        for token in self.tokens.values():
            self.adopt(world, token)
        self.add_transitions(world)
        return self.disposer(world)

    def install_again(self, world):
        return lambda: None

    def add_transitions(self, world):
        self.system(world, TRANSITIONS, self.transitions, [TRANSFORMS], [INPUT])

    def disposer(self, world):
        unused = [world]
        return lambda: unused and self.dispose(unused.pop())

    def dispose(self, world):
        world.installed = False
        self.worlds = [each for each in self.worlds if each is not world]
        world.systems.pop(TRANSITIONS, None)
        world.slots, world.components = {}, set()

    def app(self, world):
        world = world or self.world()
        return world, self.install(world)

    # Requests and reads

    def slot(self, world, token):
        return world.slots.get(token)

    def request(self, world, token, variant, force):
        slot, request = self.slot(world, token), Request(variant, force)
        if slot is None:
            return self.not_registered(token)
        if not self.accepts(token, request):
            return self.invalid(slot, request)
        return self.store(slot, request)

    def accepts(self, token, request):
        return request.variant in token.indices

    def not_registered(self, token):
        return ErrorResult(self.error(NOT_REGISTERED, name=token.name))

    def invalid(self, slot, request):
        token = slot.token
        return ErrorResult(
            self.error(INVALID_VARIANT, name=token.name, got=request.variant, valid=token.variants)
        )

    def store(self, slot, request):
        slot.request = request

    def read(self, world, token, field):
        slot = self.slot(world, token)
        return getattr(slot, field) if slot else self.not_registered(token)

    def current(self, world, token):
        return self.read(world, token, "current")

    def previous(self, world, token):
        return self.read(world, token, "previous")

    def pending(self, world, token):
        slot = self.slot(world, token)
        return slot and slot.request

    # The eight steps

    def transitions(self, world):
        for slot in self.in_order(world):
            self.serve(slot)

    def in_order(self, world):
        done = 0
        while more := list(world.slots.values())[done:]:
            done += len(more)
            yield from more

    def serve(self, slot):
        request = slot.request
        if request is None:
            self.idle(slot)
        elif self.is_same_state(slot, request):
            self.stay(slot)
        else:
            self.transit(slot, request)

    def idle(self, slot):
        pass

    def is_same_state(self, slot, request):
        return request.variant == slot.current and not request.force

    def stay(self, slot):
        slot.request = None

    def transit(self, slot, request):
        old, outer = slot.current, self.serving
        self.serving = slot
        try:
            self.flip(slot, request.variant)
            self.effects(slot, old, request.variant)
            self.clear(slot, request)
        finally:
            self.serving = outer

    def flip(self, slot, new):
        slot.previous, slot.current = slot.current, new

    def effects(self, slot, old, new):
        self.cross(slot, old, "exit")
        self.cross(slot, new, "enter")

    def cross(self, slot, variant, edge):
        self.sweep(slot, variant, edge)
        self.call(slot, variant, edge)

    def clear(self, slot, served):
        if slot.request is served:
            slot.request = None

    # Scopes

    def component(self, token):
        return f"__scopedTo__{token.name}"

    def marker_for(self, token, variant, edge):
        return Marker(MODES[edge], token.indices[variant])

    def scope(self, world, entity, token, variant, edge):
        self.attach(world, entity, self.component(token), self.marker_for(token, variant, edge))

    def sweep(self, slot, variant, edge):
        for entity in self.doomed(slot, variant, edge):
            self.despawn(slot.world, entity)

    def doomed(self, slot, variant, edge):
        component, wanted = self.component(slot.token), self.marker_for(slot.token, variant, edge)
        held = slot.world.entities.items()
        return [entity for entity, has in held if component in has and self.matches(has[component], wanted)]

    def matches(self, marker, wanted):
        return marker == wanted

    # Callbacks

    def label(self, token, variant, edge):
        return json.dumps([token.name, variant, edge])

    def key(self, token, variant, edge):
        return token.name, variant, edge

    def registered(self, token, variant, edge):
        return self.callbacks.setdefault(self.key(token, variant, edge), [])

    def subscribe(self, token, variant, edge, callback):
        entries, entry = self.registered(token, variant, edge), Registration(callback)
        self.enlist(entries, entry)
        return lambda: self.delist(entries, entry)

    def enlist(self, entries, entry):
        entries.append(entry)

    def delist(self, entries, entry):
        if entry in entries:
            entries.remove(entry)

    def call(self, slot, variant, edge):
        for entry in self.due(self.registered(slot.token, variant, edge)):
            self.invoke(slot, entry)

    def due(self, entries):
        return list(entries)

    def invoke(self, slot, entry):
        entry.callback(slot.world)
