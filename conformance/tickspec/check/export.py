"""Writes the specification and a set of cases as files, for a port to run without Python."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

import msgspec

from tickspec.check.scenarios import compiled_scenarios
from tickspec.judge import Expectation
from tickspec.judge.schema import case_schema
from tickspec.models.model import Bounds
from tickspec.models.moves import Terrain
from tickspec.models.sampling import seeded_case
from tickspec.models.systems import ALL_SITUATIONS, SYSTEMS, System
from tickspec.protocol import CAPABILITIES, Command
from tickspec.protocol.schema import protocol_schema
from tickspec.spec.catalogue import feature_files, load_rules
from tickspec.spec.needs import capabilities_needed

FORMAT = 1
_GENERATED_CASES = 240


class ExportedCase(msgspec.Struct, frozen=True):
    format: int
    name: str
    level: Literal["MUST", "SHOULD"]
    rules: list[str]
    needs: list[str]
    commands: list[Command]
    expected: list[Expectation]


def export_cases(directory: Path, seed: int) -> int:
    """How many cases were written."""
    cases = list(exported_cases(seed))
    files = {f"features/{path}": text.encode() for path, text in feature_files().items()}
    files["protocol.schema.json"] = msgspec.json.format(msgspec.json.encode(protocol_schema())) + b"\n"
    files["case.schema.json"] = msgspec.json.format(msgspec.json.encode(case_schema())) + b"\n"
    files["cases.jsonl"] = msgspec.json.Encoder().encode_lines(cases)
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(content)
    return len(cases)


def exported_cases(seed: int) -> Iterator[ExportedCase]:
    for rule in load_rules().values():
        for each in compiled_scenarios(rule.id):
            case, needs = each.case, sorted(each.needs.union(rule.needs))
            yield ExportedCase(FORMAT, each.scenario.name, rule.level, [rule.id], needs, case.commands, case.expected)
    for system in SYSTEMS.values():
        for number in range(_GENERATED_CASES):
            yield _generated(system, seed, number)


def _generated(system: System, seed: int, number: int) -> ExportedCase:
    """Three in four hold only the MUSTs, and one in three needs no optional capability."""
    is_must = number % 4 != 2
    capabilities = frozenset(CAPABILITIES if number % 3 else (system.name,))
    # Without `fsm.start-enters`, nothing says when the first `enter` comes, so MUST cases have none.
    bounds = Bounds(capabilities, frozenset({"fsm.start-enters"})) if is_must else Bounds(capabilities, situations=ALL_SITUATIONS)
    draft = seeded_case(system, Terrain(bounds), seed, number)
    met: Iterable[str] = {rule for each in draft.predictions for rule in (each.rules if is_must else each.rules | each.details)}
    return ExportedCase(
        FORMAT,
        f"Generated {system.name} case {number + 1} of seed {seed}",
        "MUST" if is_must else "SHOULD",
        [rule for rule in load_rules() if rule in met],
        sorted(capabilities_needed(draft.commands)),
        draft.commands,
        [each.must() if is_must else each.expectation() for each in draft.predictions],
    )
