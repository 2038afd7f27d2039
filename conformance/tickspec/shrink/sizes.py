"""Makes a case use less of the thing that it has most of."""

from dataclasses import replace

from tickspec.model.base import Model
from tickspec.model.case_builder import CaseBuilder, predict
from tickspec.protocol import Command
from tickspec.protocol.replies import LIMITS
from tickspec.shrink.renaming import names_of


def largest_size(case: CaseBuilder[Model]) -> tuple[str, int]:
    """Its key in the `limits` of `hello`, and the amount."""
    sizes = case.model.sizes_used()
    return max(((key, sizes.get(key, 0)) for key in LIMITS), key=lambda size: size[1])


def with_at_most(case: CaseBuilder[Model], key: str, amount: int) -> list[Command]:
    """Definitions are cut down here, and the model drops the commands that go past any other limit."""
    commands = case.commands
    if key == "guards":
        commands = [
            {**each, "transitions": each["transitions"][:amount]} if each.get("transitions") else each
            for each in commands
        ]
    elif key in ("states", "variants"):
        uses = [each for each in commands if each["op"] not in ("machine", "define")]
        used = set(names_of(uses, key.removesuffix("s")))
        commands = [_cut(each, key, amount, used) if key in each else each for each in commands]
    model = case.model
    allowed = replace(model.allowed, limits={**model.allowed.limits, key: amount})
    return predict(type(model), allowed, commands).commands


def _cut(definition: Command, key: str, amount: int, used: set[str]) -> Command:
    """Keeps the initial name, then those that other commands use, then the first of the rest."""
    names = [each["name"] for each in definition[key]] if key == "states" else definition[key]
    initial = definition.get("initial") or next(iter(names), None)
    kept = set(sorted(names, key=lambda name: (name != initial, name not in used))[:amount])
    dropped = set(names) - kept
    cut = {
        **definition,
        key: [each for each, name in zip(definition[key], names, strict=True) if name in kept],
    }
    if guards := definition.get("transitions"):
        cut["transitions"] = [each for each in guards if dropped.isdisjoint((each["from"], each["to"]))]
    return cut
