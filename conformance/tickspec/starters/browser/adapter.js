// Connects a library that needs a browser to tickspec. In this folder, run:
//   tickspec check --require-all --listen ws://127.0.0.1:0 -- node open-page.mjs
//
// As written, it calls the placeholder, so the verdict says nothing about your code. Change what is marked
// REPLACE, here and in calls.mjs.

import * as calls from './calls.mjs';
import * as library from './placeholder/index.mjs'; // REPLACE
import { serve } from './tickspec-browser.mjs';

serve({
  name: 'browser starter on its placeholder (not your code)', // REPLACE
  fsm: () => calls.fsm(library), // Delete this if you have no FSM.
  state: () => calls.state(library), // Delete this and `reset` if you have no world states.
  // REPLACE with what forgets every token and callback. With `state` and no `reset`, each case costs a new page.
  reset: () => library.forgetStates(),
});
