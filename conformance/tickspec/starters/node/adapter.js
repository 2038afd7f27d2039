// Connects a library to tickspec. In this folder, run: tickspec check -- node adapter.js
//
// As written, it calls placeholder.mjs, so the verdict says nothing about your code. Change what is marked
// REPLACE, and let your library's errors propagate. tickspec's docs/adapters.md lists every call.

const options = {
  name: 'starter on placeholder.mjs (not your code)', // REPLACE
  library: './placeholder.mjs', // REPLACE with a path from this file, or the name of a package
  fsm, // Delete this if you have no FSM.
  // state, // Put this in if you have world states.
};

// Both functions get `lib`, your library, loaded afresh for each case. Do not import it yourself.

function fsm(lib) {
  // REPLACE each call that your library spells differently.
  return {
    declares: ['fsm.reentrant'], // Keep this if a hook may call its own machine.
    build: ({ initial, states, transitions }) => new lib.FSM({ initial, states, transitions }),
    start: (machine, context) => machine.start(context),
    update: (machine, context, dt) => machine.update(context, dt),
    go: (machine, context, to) => machine.go(context, to),
    read: (machine) => ({ current: machine.current, time: machine.timeInState }),
    is: (machine, state) => machine.is(state),
    listen: (machine, listener) => machine.onChange(listener),
    snapshot: (machine) => machine.snapshot,
  };
}

function state(lib) {
  // REPLACE each call that your library spells differently.
  // For more rules, add codes, label, system, app, pending, marker and footprint.
  return {
    declares: ['state.worlds', 'state.dispose'], // Keep those that hold.
    define: (name, variants) => lib.defineState(name, variants),
    describe: (t) => ({ name: t.name, variants: t.variants, default: t.defaultValue, indices: t.nameToIdx }),
    world: () => new lib.World(),
    install: (world) => lib.registerStatesPlugin(world),
    // These three give { ok: true, value } or { ok: false, error }.
    request: (world, token, variant, force) =>
      force ? lib.setNextStateForce(world, token, variant) : lib.setNextState(world, token, variant),
    current: (world, token) => lib.getState(world, token),
    previous: (world, token) => lib.getPreviousState(world, token),
    subscribe: (token, variant, edge, callback) =>
      edge === 'enter' ? lib.addOnEnter(token, variant, callback) : lib.addOnExit(token, variant, callback),
    spawn: (world) => world.spawn(),
    despawn: (world, entity) => world.despawn(entity),
    alive: (world, entity) => world.isAlive(entity),
    scope: (world, entity, token, variant, edge) =>
      (edge === 'enter' ? lib.despawnOnEnter : lib.despawnOnExit)(world, entity, token, variant),
    isDuplicateComponent: (error) => error?.name === 'ComponentAlreadyPresentError',
    frame: (world) => world.update(1 / 60),
  };
}

// `import()` works whether your package is CommonJS or "type": "module".
import('./tickspec.mjs').then(({ serve }) => serve(options));
