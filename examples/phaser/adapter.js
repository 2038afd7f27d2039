// npm install && tickspec new browser starter
// tickspec check --strict --require-all --listen ws://127.0.0.1:0 -- node starter/open-page.mjs index.html

import { Actor } from './actor.js';
import { Game, HEADLESS, VERSION } from './node_modules/phaser/dist/phaser.esm.js';
import { serve } from './starter/tickspec-browser.mjs';

const scene = await new Promise((resolve) => {
  function create() {
    resolve(this);
  }
  new Game({ type: HEADLESS, banner: false, audio: { noAudio: true }, scene: { create } });
});
scene.game.loop.stop(); // From here on the kit says when a frame runs, and how long it is.

let now = 0;
let ticking = null;

/** One frame of the whole game, in which only this actor is active. A hook may run one inside another's. */
function runFrame(actor, context, dt) {
  const outer = ticking;
  outer?.setActive(false);
  ticking = Object.assign(actor.setActive(true), { context });
  try {
    scene.game.headlessStep((now += dt * 1000), dt * 1000);
  } finally {
    actor.setActive(false);
    ticking = outer;
  }
}

const actors = [];

serve({
  name: 'an FSM in a Phaser scene',
  version: VERSION,
  reset: () => actors.splice(0).forEach((actor) => actor.removeFromUpdateList().destroy()),
  fsm: () => ({
    declares: ['fsm.reentrant'],
    build(definition) {
      actors.push(new Actor(scene, definition).setActive(false));
      return actors.at(-1);
    },
    start: ({ machine }, context) => machine.start(context),
    update: runFrame,
    go: ({ machine }, context, to) => machine.go(context, to),
    read: ({ machine }) => ({ current: machine.current, time: machine.timeInState }),
    is: ({ machine }, state) => machine.is(state),
    listen: ({ machine }, listener) => machine.onChange(listener),
    snapshot: ({ machine }) => machine.snapshot,
  }),
});
