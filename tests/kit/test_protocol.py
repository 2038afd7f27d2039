import json
from typing import get_args

import jsonschema
import msgspec
import pytest

from tests.running import ROOT, tickspec
from tickspec.backends.wire.replies import read_reply
from tickspec.check.export import exported_cases
from tickspec.protocol.commands import AnyCommand
from tickspec.protocol.schema import protocol_schema, schema_as_file

OPS = {each.__struct_config__.tag for each in get_args(AnyCommand)}


def test_the_published_schema_is_current():
    """After a change, copy it from `tickspec export`."""
    assert json.loads((ROOT / "docs/protocol.schema.json").read_bytes()) == json.loads(
        schema_as_file(protocol_schema())
    )


def test_the_docs_have_every_command():
    text = (ROOT / "docs/protocol.md").read_text(encoding="utf-8")
    assert {op for op in OPS if f"| `{op}` |" not in text} == set()


@pytest.mark.slow
def test_the_types_hold_all_that_the_kit_sends():
    sent = set()
    for case in exported_cases(seed=0):
        typed = msgspec.to_builtins(msgspec.convert(case.commands, list[AnyCommand]))
        for command, kept in zip(case.commands, typed, strict=True):
            assert command.keys() <= kept.keys()
            sent.update(each["op"] for each in (command, *command.get("do", ())))
    assert sent == OPS - {"hello", "reset"}


def test_the_wire_log_meets_the_schema(tmp_path):
    wire = tmp_path / "wire.jsonl"
    assert tickspec("check", "--only", "scenarios", "--rule", "throw.bubbles", "--wire", wire).status == 0
    lines = [json.loads(line) for line in wire.read_bytes().splitlines()]
    validator = jsonschema.Draft202012Validator(protocol_schema())
    assert [each["id"] for each in lines[::2]] == [each["id"] for each in lines[1::2]] != []
    assert all(map(validator.is_valid, lines))
    assert not validator.is_valid({"id": 1, "commands": [{"op": "frame"}]})


def test_nesting_up_to_the_limit_and_brackets_in_text_are_fine():
    value = b"[" * 61 + b'"\\\\", "\\"' + b"[" * 100 + b'"' + b"]" * 61
    (outcome,) = read_reply(b'{"id": 1, "outcomes": [{"value": ' + value + b"}]}", 1, [{"op": "codes"}])
    assert outcome["value"] == json.loads(value)


@pytest.mark.slow
def test_exported_cases_meet_their_schema(tmp_path):
    assert tickspec("export", tmp_path).status == 0
    validator = jsonschema.Draft202012Validator(json.loads((tmp_path / "case.schema.json").read_bytes()))
    cases = [json.loads(line) for line in (tmp_path / "cases.jsonl").read_bytes().splitlines()]
    # The validator is slow, so the long cases are left out.
    short = [case for case in cases[::8] if len(case["commands"]) < 60]
    assert len(short) > 30
    assert all(map(validator.is_valid, short))
    assert not validator.is_valid({**short[0], "level": "MAY"})
