"""The decorators that enter a class in the catalogue. Its docstring is its description."""

from dataclasses import dataclass, replace

from tests.faults.baseline.machine import Machine, MachineCalls
from tests.faults.baseline.states import States
from tickspec.adapter import Adapter


class Parts:
    """Subclass this for a planted backend that changes both systems, or has fewer capabilities."""

    states = States
    machine = Machine
    without = ()


@dataclass(frozen=True)
class PlantedBackend:
    name: str
    description: str
    breaks: tuple[str, ...]
    """The primary rule first. For a variant, only SHOULD rules."""
    conjunction: bool
    """Whether it shows only where several things come together."""
    parts: type[Parts]

    def backend(self):
        parts = self.parts
        return Adapter(
            self.name,
            state=parts.states and parts.states(),
            fsm=parts.machine and MachineCalls(parts.machine),
            without=parts.without,
        )

    def changed_backend(self):
        """Without a system that it leaves unchanged. The kit checks each apart, so that only saves time."""
        parts = self.parts
        sound = [part for part in ("states", "machine") if getattr(parts, part) is getattr(Parts, part)]
        if len(sound) != 1 or parts.without or not (parts.states and parts.machine):
            return self.backend()
        return replace(self, parts=type(self.name, (parts,), {sound[0]: None})).backend()


FAULTS: dict[str, PlantedBackend] = {}
VARIANTS: dict[str, PlantedBackend] = {}


def _parts(cls):
    if issubclass(cls, Parts):
        return cls
    return type(cls.__name__, (Parts,), {"states" if issubclass(cls, States) else "machine": cls})


def _entering(catalogue, breaks, *, conjunction):
    def enter(cls):
        name = cls.__name__
        if name in FAULTS or name in VARIANTS:
            raise ValueError(f"two planted backends are named {name}")
        catalogue[name] = PlantedBackend(name, cls.__doc__, breaks, conjunction, _parts(cls))
        return cls

    return enter


def fault(*breaks):
    return _entering(FAULTS, breaks, conjunction=False)


def conjunction(*breaks):
    return _entering(FAULTS, breaks, conjunction=True)


def variant(*breaks):
    return _entering(VARIANTS, breaks, conjunction=False)
