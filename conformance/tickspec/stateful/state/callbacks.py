"""What the callbacks and systems of `WorldStateMachine` do. Each prints as the call that makes it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

from hypothesis import strategies as st

from tickspec.model import names
from tickspec.model.state.commands import StateModel
from tickspec.model.state.data import Registration
from tickspec.protocol import Command

Subject = Literal["its token", "the next token", "the token before", "another world"]
Target = Literal["the new variant", "the old variant", "a third variant", "an unknown variant"]
Edge = Literal["exiting the old", "entering the new", "exiting the new", "entering the old"]


@dataclass(frozen=True)
class Transition:
    """One that is about to run, and that a callback's actions are relative to."""

    model: StateModel
    new_name: Callable[[str], str]
    world: str
    token: str
    old: str
    new: str
    handle: str | None = None
    """Of the callback itself."""

    def of(self, subject: Subject) -> "Transition":
        """The transition that this subject is due to make, or might."""
        world, token = self.world, self.token
        if subject == "its token":
            return self
        if subject == "another world":
            world = _following(list(self.model.worlds), world, 1)
        else:
            token = _following(list(self.model.tokens), token, 1 if subject == "the next token" else -1)
        slot, variants = self.model.worlds[world].slots.get(token), self.model.tokens[token]
        old = slot.current if slot else variants[0]
        new = slot.request[0] if slot and slot.request else _following(variants, old, 1)
        return replace(self, world=world, token=token, old=old, new=new)

    def variant(self, target: Target) -> str:
        if target == "a third variant":
            return next((v for v in self.model.tokens[self.token] if v not in (self.old, self.new)), self.old)
        return {"the new variant": self.new, "the old variant": self.old}.get(target, names.UNKNOWN)

    def edge(self, edge: Edge) -> dict[str, str]:
        variant = self.old if edge.endswith("old") else self.new
        return {"state": self.token, "variant": variant, "edge": "exit" if "exiting" in edge else "enter"}

    def on(self, op: str, **keys: object) -> Command:
        return {"op": op, "world": self.world, **keys}

    def reversed(self) -> "Transition":
        return replace(self, old=self.new, new=self.old)

    def entities(self) -> list[str]:
        """The world's latest."""
        return [name for name, each in self.model.entities.items() if each.world == self.world][-4:]


def _following(items: list[str], item: str, step: int) -> str:
    return items[(items.index(item) + step) % len(items)]


class Action(ABC):
    @abstractmethod
    def commands(self, during: Transition) -> Iterator[Command]: ...


@dataclass(frozen=True)
class Reads(Action):
    of: Subject = "its token"

    def commands(self, during: Transition) -> Iterator[Command]:
        there = during.of(self.of)
        return (there.on(op, state=there.token) for op in ("current", "previous"))


@dataclass(frozen=True)
class LooksForEntities(Action):
    def commands(self, during: Transition) -> Iterator[Command]:
        return (during.on("alive", entity=entity) for entity in during.entities())


@dataclass(frozen=True)
class Requests(Action):
    variant: Target
    of: Subject = "its token"
    force: bool = False

    def commands(self, during: Transition) -> Iterator[Command]:
        there = during.of(self.of)
        force = {"force": True} if self.force else {}
        yield there.on("request", state=there.token, variant=there.variant(self.variant), **force)


@dataclass(frozen=True)
class Spawns(Action):
    scoped_to: Edge | None = None
    of: Subject = "its token"
    then: Literal["scopes it again", "despawns it"] | None = None

    def commands(self, during: Transition) -> Iterator[Command]:
        there, entity = during.of(self.of), during.new_name("entity")
        yield there.on("spawn", entity=entity)
        if self.scoped_to:
            yield there.on("scope", entity=entity, **there.edge(self.scoped_to))
        if self.then == "scopes it again":
            yield there.on("scope", entity=entity, **there.edge("exiting the new"))
        elif self.then:
            yield there.on("despawn", entity=entity)


@dataclass(frozen=True)
class ScopesAnEntity(Action):
    """The latest that has no scope."""

    to: Edge
    of: Subject = "its token"

    def commands(self, during: Transition) -> Iterator[Command]:
        there, known = during.of(self.of), during.model.entities
        for entity in [e for e in there.entities() if known[e].alive and not known[e].scopes][-1:]:
            yield there.on("scope", entity=entity, **there.edge(self.to))


@dataclass(frozen=True)
class ReplacesAnEntity(Action):
    """The new one may get the id of one that the transition was about to take."""

    def commands(self, during: Transition) -> Iterator[Command]:
        yield from (during.on("despawn", entity=entity) for entity in during.entities()[-2:])
        yield during.on("spawn", entity=during.new_name("entity"))


@dataclass(frozen=True)
class AddsCallback(Action):
    on: Edge
    of: Subject = "its token"
    releases_it: bool = False

    def commands(self, during: Transition) -> Iterator[Command]:
        hook, handle = during.new_name("callback"), during.new_name("handle")
        yield {"op": "hook", "hook": hook}
        yield {"op": "subscribe", **during.of(self.of).edge(self.on), "hook": hook, "handle": handle}
        if self.releases_it:
            yield {"op": "release", "handle": handle}


@dataclass(frozen=True)
class Releases(Action):
    whose: Literal["its own handle", "the latest handle", "the oldest handle"] = "its own handle"

    def commands(self, during: Transition) -> Iterator[Command]:
        held = during.model.handles.items()
        live = [name for name, each in held if isinstance(each, Registration) and not each.released]
        handles = {"the latest handle": live[-1:], "the oldest handle": live[:1]}.get(self.whose)
        for handle in filter(None, [during.handle] if handles is None else handles):
            yield {"op": "release", "handle": handle}


@dataclass(frozen=True)
class DefinesToken(Action):
    def commands(self, during: Transition) -> Iterator[Command]:
        token = names.numbered_token(500 + len(during.model.tokens))
        yield {"op": "define", "state": token, "variants": list(names.VARIANTS[:2])}
        yield during.on("request", state=token, variant=names.VARIANTS[1])


@dataclass(frozen=True)
class Throws(Action):
    def commands(self, during: Transition) -> Iterator[Command]:
        yield {"op": "throw", "tag": during.new_name("error")}


@dataclass(frozen=True)
class Callback:
    does: tuple[Action, ...] = ()
    once: bool = False
    returns: Literal[True] | None = None
    """A result means nothing. It is never false, which is how some languages fail."""


OBSERVER = Callback((Reads(), Reads("the next token"), Reads("the token before"), LooksForEntities()))

_OTHERS: tuple[Subject, ...] = ("the next token", "the token before", "another world")
_TARGETS: tuple[Target, ...] = ("the old variant", "a third variant", "the new variant")
_EDGES: tuple[Edge, ...] = ("entering the new", "exiting the old", "exiting the new", "entering the old")
_FORCES = (False, True)

# Listed whole, since Hypothesis takes as long over one draw as a backend does over several commands.
_ACTIONS: list[Action] = [
    *[Reads(), LooksForEntities()] * 4,
    *(Reads(of) for of in _OTHERS),
    *[Requests(variant, force=force) for variant, force in product(_TARGETS, _FORCES)] * 2,
    *(Requests("the new variant", of, force) for of, force in product(_OTHERS, _FORCES)),
    *(Requests("the old variant", of, force) for of, force in product(_OTHERS[:2], _FORCES)),
    Requests("an unknown variant"),
    Spawns(),
    *(Spawns(edge) for edge in _EDGES),
    *(Spawns(edge, of) for edge, of in product(_EDGES[:2], _OTHERS)),
    Spawns("entering the new", then="scopes it again"),
    Spawns("entering the new", then="despawns it"),
    Spawns("entering the new", "the next token", then="despawns it"),
    *(ScopesAnEntity(edge) for edge in _EDGES[:3]),
    *[ReplacesAnEntity()] * 3,
    *(AddsCallback(edge, of) for edge, of in product(_EDGES[:2], _OTHERS[:2])),
    *(AddsCallback("exiting the new", releases_it=releases) for releases in _FORCES),
    *[Releases()] * 4,
    Releases("the oldest handle"),
    *[Throws()] * 6,
]
_IN_SITUATIONS: list[Action] = [
    *(AddsCallback(edge) for edge in _EDGES[:2]),
    Releases("the latest handle"),
    Releases("the oldest handle"),
    Requests("the new variant"),
    DefinesToken(),
    Throws(),
]

actions = st.sampled_from(_ACTIONS)
actions_in_situations = st.sampled_from(_IN_SITUATIONS)
callbacks = st.builds(
    Callback,
    does=st.one_of(st.tuples(), st.tuples(actions), st.tuples(actions, actions), st.tuples(*[actions] * 3)),
    once=st.booleans(),
    returns=st.sampled_from([None, None, None, True]),
)
