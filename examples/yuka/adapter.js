// npm install && tickspec check --strict --expect expected-failures.txt -- node adapter.js
//
// yuka's own StateMachine. It has no listeners and no snapshot, so those calls are left out.

import { createRequire } from 'node:module';
import { State, StateMachine } from 'yuka';
import { serve } from '../../conformance/tickspec/starters/node/tickspec.mjs';

/** A state as a yuka game writes one: it keeps its own timer, and `execute` decides when to call `changeTo`. */
class GameState extends State {
  time = 0;
  dt = 0;

  constructor(machine, id, hooks, guards) {
    super();
    Object.assign(this, { machine, id, hooks, guards });
  }

  enter(owner) {
    this.time = 0;
    this.hooks.enter?.(owner, { time: this.time }, this.machine.previousState?.id);
  }

  execute(owner) {
    const info = { time: (this.time += this.dt) };
    const to = this.hooks.update?.(owner, this.dt, info) ?? this.guards.find(({ when }) => when(owner, info))?.to;
    if (to !== undefined) this.machine.changeTo(to);
  }

  exit(owner) {
    this.hooks.exit?.(owner, { time: this.time }); // yuka does not say which state is next.
  }
}

function build({ initial, states, transitions }) {
  const machine = new StateMachine();
  for (const [id, hooks] of Object.entries(states)) {
    const guards = transitions.filter(({ from }) => from === id || from === '*');
    machine.add(id, new GameState(machine, id, hooks, guards));
  }
  return { machine, initial };
}

/** yuka hands its states the machine's owner, and nothing else. */
const ownedBy = (owner, machine) => Object.assign(machine, { owner });

const fsm = () => ({
  declares: ['fsm.reentrant'],
  build,
  start: ({ machine, initial }, context) => ownedBy(context, machine).changeTo(initial),
  update({ machine }, context, dt) {
    machine.currentState.dt = dt;
    ownedBy(context, machine).update();
  },
  go: ({ machine }, context, to) => ownedBy(context, machine).changeTo(to),
  read: ({ machine: { currentState } }) => ({ current: currentState?.id, time: currentState?.time }),
  is: ({ machine }, id) => machine.in(id),
});

serve({ name: 'yuka', version: createRequire(import.meta.url)('yuka/package.json').version, fsm });
