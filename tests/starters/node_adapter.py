"""Writes a small adapter on the Node plumbing, and talks to it."""

import json
import subprocess

from tests.requirements import require_program
from tests.running import ROOT

PLUMBING = (ROOT / "conformance/tickspec/starters/node/tickspec.mjs").as_uri()
RESET = {"op": "reset"}

# `state` gives these calls with some replaced, so that a test states only those that it is about.
_PRELUDE = f"""
import {{ serve }} from {json.dumps(PLUMBING)};
const names = 'define describe world install request current previous '
  + 'subscribe spawn despawn alive scope frame';
const blank = Object.fromEntries(names.split(' ').map((name) => [name, () => ({{ indices: {{}} }})]));
"""


def run_adapter(folder, options, commands, files=None, flags=()):
    """`options` is the JavaScript inside `serve({...})`."""
    for name, text in {**(files or {}), "adapter.mjs": f"{_PRELUDE}serve({{ {options} }});"}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return subprocess.run(
        [require_program("node"), *flags, folder / "adapter.mjs"],
        input=json.dumps({"id": 7, "commands": commands}, ensure_ascii=False) + "\n",
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )


def outcomes_of(*arguments, **options):
    done = run_adapter(*arguments, **options)
    assert done.returncode == 0, done.stderr
    reply = json.loads(done.stdout)
    assert reply["id"] == 7
    return reply["outcomes"]
