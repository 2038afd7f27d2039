"""The Node plumbing's `reset`: it loads a library afresh, however that is packaged."""

import pytest

from tests.starters.node_adapter import RESET, outcomes_of, run_adapter

pytestmark = pytest.mark.slow

COUNT = {"op": "codes"}
ES_COUNTER = "let calls = 0; export const count = () => ++calls;"
CJS_COUNTER = "let calls = 0; exports.count = () => ++calls;"
MODULE_PACKAGE = {"package.json": '{"type": "module"}'}

# The first file is the library's entry.
LIBRARIES = {
    "one ES module": {"lib.mjs": ES_COUNTER},
    "one CommonJS file": {"lib.js": "#!/usr/bin/env node\n" + CJS_COUNTER},
    "CommonJS files": {"lib.js": "module.exports = require('./inner');", "inner/index.js": CJS_COUNTER},
    "a module package": {"lib.js": "export * from './a b/é.js';", "a b/é.js": ES_COUNTER, **MODULE_PACKAGE},
    "CommonJS in a module package": {"lib.cjs": CJS_COUNTER, **MODULE_PACKAGE},
    "an ES module on CommonJS": {"lib.mjs": "export { count } from './inner.cjs';", "inner.cjs": CJS_COUNTER},
    "a cycle": {"lib.mjs": "export * from './b.mjs';", "b.mjs": "import './lib.mjs';" + ES_COUNTER},
    "a dynamic import": {"lib.mjs": "export const { count } = await import('./b.mjs');", "b.mjs": ES_COUNTER},
    "built-ins, JSON and import.meta": {
        "lib.mjs": "import { statSync } from 'fs'; import data from './data.json' with { type: 'json' };"
        "statSync(new URL(import.meta.url)); export const count = () => ++data.calls;",
        "data.json": '{"calls": 0}',
    },
    "a dependency with an export map": {
        "lib.mjs": "export * from 'counter';",
        "node_modules/counter/package.json": '{"exports": {"import": "./main.mjs"}}',
        "node_modules/counter/main.mjs": ES_COUNTER,
    },
}


def counting(library):
    return f"library: '{library}', state: (lib) => ({{ ...blank, codes: () => [lib.count()] }})"


@pytest.mark.parametrize("files", LIBRARIES.values(), ids=LIBRARIES)
def test_reset_empties_private_state(files, tmp_path):
    outcomes = outcomes_of(tmp_path, counting("./" + next(iter(files))), [COUNT, COUNT, RESET, COUNT], files)
    assert outcomes == [{"value": [1]}, {"value": [2]}, {}, {"value": [1]}]


def test_several_libraries_share_what_they_import(tmp_path):
    files = {"a.mjs": "export * from './b.mjs';", "b.mjs": ES_COUNTER}
    state = "(a, b) => ({ ...blank, codes: () => [a.count(), b.count()] })"
    options = f"library: ['./a.mjs', './b.mjs'], state: {state}"
    assert outcomes_of(tmp_path, options, [RESET, COUNT], files)[1] == {"value": [1, 2]}


@pytest.mark.parametrize(
    ("name", "export"), [("lib.mjs", "export const count ="), ("lib.cjs", "exports.count =")]
)
def test_old_copies_are_freed(name, export, tmp_path):
    """Each copy holds most of a megabyte, so keeping them would overrun this heap many times."""
    files = {name: f"const ballast = new Array(100_000).fill(0.5); {export} () => ballast.length;"}
    commands, flags = [RESET] * 600 + [COUNT], ["--max-old-space-size=100"]
    assert outcomes_of(tmp_path, counting("./" + name), commands, files, flags)[-1] == {"value": [100_000]}


def test_printing_and_timers_in_the_library_are_harmless(tmp_path):
    noise = (
        """console.log('{"outcomes": []}'); process.stdout.write('no line end'); setInterval(() => {}, 9);"""
    )
    done = run_adapter(tmp_path, counting("./lib.cjs"), [RESET, COUNT], {"lib.cjs": noise + CJS_COUNTER})
    assert (done.returncode, done.stdout) == (0, '{"id":7,"outcomes":[{},{"value":[1]}]}\n')
    assert "no line end" in done.stderr


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "lib.mjs"),
        ({"lib.mjs": "export const = ;"}, "node --check"),
        ({"lib.mjs": "import 'absent';"}, "absent"),
        ({"lib.mjs": "throw new Error('no window');"}, "no window"),
    ],
)
def test_a_library_that_does_not_load_is_explained(files, cause, tmp_path):
    done = run_adapter(tmp_path, counting("./lib.mjs"), [], files)
    assert done.returncode == 1
    assert done.stderr.startswith("Cannot load the library.")
    assert cause in done.stderr
