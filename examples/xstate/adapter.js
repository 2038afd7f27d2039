// npm install && tickspec check --expect expected-failures.txt -- node adapter.js

import { createRequire } from 'node:module';
import { serve } from '../../conformance/tickspec/starters/node/tickspec.mjs';
import { TickedMachine } from './ticked.js';

// XState throws an observer's error from a timer, where it would end the process.
process.on('uncaughtException', (error) => console.error(`Thrown later: ${error}`));

const fsm = () => ({
  declares: ['fsm.reentrant'],
  build: (definition) => new TickedMachine(definition),
  start: (ticked, context) => ticked.start(context),
  update: (ticked, context, dt) => ticked.update(context, dt),
  go: (ticked, context, to) => ticked.go(context, to),
  read: ({ current, time }) => ({ current, time }),
  is: (ticked, name) => ticked.is(name),
  listen: (ticked, listener) => ticked.onChange(listener),
  snapshot: ({ running, current, time }) => ({ running, current, timeInState: time }),
});

serve({ name: 'xstate', version: createRequire(import.meta.url)('xstate/package.json').version, fsm });
