// A gameplay FSM on XState. The library makes every transition; this adds the clock.

import { createActor, createMachine } from 'xstate';

export class TickedMachine {
  running = false;
  time = 0;
  #states;
  #actor;
  #entries = 0;
  // XState tells an action or an observer neither the source nor the target, so they are noted on the way.
  #from;
  #to;
  #context;

  constructor({ initial, states, transitions }) {
    this.#states = states;
    const root = { initial, states: {}, on: { tick: [] } };
    for (const name of Object.keys(states)) {
      root.states[name] = {
        entry: ({ event }) => this.#enter(name, event.context ?? this.#context),
        exit: ({ event }) => this.#exit(name, event.context),
        on: { tick: [] },
      };
      root.on[`go ${name}`] = { target: `.${name}`, guard: () => this.#headFor(name) };
    }
    for (const { from, to, when } of transitions) {
      const guard = ({ event }) => when(event.context, { time: this.time }) && this.#headFor(to);
      if (from === '*') root.on.tick.push({ target: `.${to}`, guard });
      else root.states[from].on.tick.push({ target: to, guard });
    }
    this.#actor = createActor(createMachine(root));
    this.#actor.subscribe({ error() {} }); // Each call below throws the actor's error, so it is handled.
    this.#throwIfFailed();
  }

  get current() {
    return this.#actor.getSnapshot().value;
  }

  is(name) {
    return this.#actor.getSnapshot().matches(name);
  }

  start(context) {
    this.running = true;
    this.#context = context;
    this.#actor.start();
    this.#throwIfFailed();
  }

  update(context, dt) {
    this.time += dt;
    const entries = this.#entries;
    const requested = this.#states[this.current].update?.(context, dt, { time: this.time });
    if (this.#entries !== entries) return; // The hook called `go`, so this tick belongs to a state that is over.
    this.#send(requested === undefined ? 'tick' : `go ${requested}`, context);
  }

  go(context, to) {
    this.#send(`go ${to}`, context);
  }

  /** An observer hears of every event, and a listener only of those that entered a state. */
  onChange(listener) {
    let heard = this.#entries;
    const next = ({ value }) => {
      const entered = heard !== this.#entries && this.#from !== undefined;
      heard = this.#entries;
      if (entered) listener(this.#from, value, this.#context);
    };
    return this.#actor.subscribe({ next, error() {} }).unsubscribe;
  }

  #send(type, context) {
    this.#actor.send({ type, context });
    this.#throwIfFailed();
  }

  #throwIfFailed() {
    const { status, error } = this.#actor.getSnapshot();
    if (status === 'error') throw error;
  }

  #headFor(to) {
    this.#to = to;
    return true;
  }

  #exit(name, context) {
    this.#from = name;
    this.#states[name].exit?.(context, { time: this.time }, this.#to);
  }

  #enter(name, context) {
    this.time = 0;
    this.#entries += 1;
    this.#context = context;
    this.#states[name].enter?.(context, { time: 0 }, this.#from);
  }
}
