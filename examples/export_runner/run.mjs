// Runs the cases of `tickspec export` on an adapter, without Python:
//   node run.mjs DIR/cases.jsonl node starter/adapter.js
// Exit status: 0 where every case that was run passes, 1 where one fails, 2 where there is no verdict.

import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { meets } from './judge.mjs';

const [file, program, ...words] = process.argv.slice(2);
const jsonLines = (text, holding) =>
  text
    .split('\n')
    .filter((line) => line.includes(holding))
    .map((line) => JSON.parse(line));

/** Starts the adapter, and gives it one request for each list of commands. */
function ask(requests) {
  const input = [[{ op: 'hello' }], ...requests]
    .map((commands, id) => JSON.stringify({ id, commands }) + '\n')
    .join('');
  const options = { input, encoding: 'utf8', maxBuffer: 2 ** 28, timeout: 120_000, stdio: ['pipe', 'pipe', 'inherit'] };
  const { stdout, error } = spawnSync(program, words, options);
  const [greeting, ...replies] = jsonLines(stdout ?? '', '"outcomes"').map(({ outcomes }) => outcomes);
  if (!greeting || replies.length < requests.length) throw new Error(`The adapter stopped answering. ${error ?? ''}`);
  return { hello: greeting[0].value, replies };
}

function passes({ name, level, commands, expected }, outcomes) {
  const at = expected.findIndex((each, index) => !meets(each, outcomes[index], outcomes));
  if (at < 0) return true;
  const show = JSON.stringify;
  console.log(`FAILED (${level}) ${name}\n  command ${at}: ${show(commands[at])}`);
  console.log(`  expected: ${show(expected[at])}\n  got: ${show(outcomes[at])}`);
  return false;
}

try {
  if (!program) throw new Error('Usage: node run.mjs CASES.jsonl COMMAND...');
  const all = jsonLines(readFileSync(file, 'utf8'), '{');
  if (all.some(({ format }) => format !== 1)) throw new Error(`${file} is not an export of format 1.`);
  const { capabilities, lacks } = ask([]).hello;
  const isLacked = ({ op, do: script }) => lacks?.includes?.(op) || script?.some(isLacked);
  const cases = all.filter(
    ({ needs, commands }) => needs.every((need) => capabilities.includes(need)) && !commands.some(isLacked),
  );
  if (cases.length === 0) throw new Error('There is no case that the adapter has the capabilities for.');

  const replies = capabilities.includes('reset')
    ? ask(cases.map(({ commands }) => [{ op: 'reset' }, ...commands])).replies.map((outcomes) => outcomes.slice(1))
    : cases.map(({ commands }) => ask([commands]).replies[0]);
  const passed = cases.filter((each, index) => passes(each, replies[index])).length;
  console.log(`${passed} passed, ${cases.length - passed} failed, ${all.length - cases.length} not run`);
  process.exitCode = passed === cases.length ? 0 : 1;
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
