// tickspec check --strict --require-all -- node adapter.js

import { serve } from '../../conformance/tickspec/starters/node/tickspec.mjs';

function state(lib) {
  const edges = {
    enter: { subscribe: lib.addOnEnter, scope: lib.despawnOnEnter, label: lib.OnEnter },
    exit: { subscribe: lib.addOnExit, scope: lib.despawnOnExit, label: lib.OnExit },
  };
  return {
    declares: ['state.worlds', 'state.dispose'],
    define: lib.defineState,
    describe: ({ name, variants, defaultValue, nameToIdx }) => ({
      name,
      variants,
      default: defaultValue,
      indices: nameToIdx,
    }),
    world: () => new lib.World(),
    install: lib.registerStatesPlugin,
    request: (world, token, variant, force) =>
      (force ? lib.setNextStateForce : lib.setNextState)(world, token, variant),
    current: lib.getState,
    previous: lib.getPreviousState,
    subscribe: (token, variant, edge, callback) => edges[edge].subscribe(token, variant, callback),
    spawn: (world) => world.spawn(),
    despawn: (world, entity) => world.despawn(entity),
    alive: (world, entity) => world.isAlive(entity),
    scope: (world, entity, token, variant, edge) => edges[edge].scope(world, entity, token, variant),
    isDuplicateComponent: (error) => error instanceof lib.ComponentAlreadyPresentError,
    frame: (world) => world.update(),

    codes: () => lib.STATE_ERROR_CODES,
    label: (token, variant, edge) => edges[edge].label(token, variant),
    system: (world, name, run, before, after) => world.addSystem(name, run, { before, after }),
    app(world) {
      const app = lib.createApp(world);
      return { world: app.world, dispose: app.stateFiber.dispose };
    },
    pending: (world, token) => world.getResource(lib.stateResource(token)).next,
    marker: (world, entity, component) => world.getComponent(entity, component),
    footprint: (world) => world.counts,
  };
}

const fsm = ({ FSM }) => ({
  declares: ['fsm.reentrant'],
  build: (definition) => new FSM(definition),
  start: (machine, context) => machine.start(context),
  update: (machine, context, dt) => machine.update(context, dt),
  go: (machine, context, to) => machine.go(context, to),
  read: (machine) => ({ current: machine.current, time: machine.timeInState }),
  is: (machine, name) => machine.is(name),
  listen: (machine, listener) => machine.onChange(listener),
  snapshot: (machine) => machine.snapshot,
});

serve({ name: 'javascript-example', version: '1.0', library: './src/index.js', state, fsm });
