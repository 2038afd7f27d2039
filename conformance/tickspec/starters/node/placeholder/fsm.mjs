export class FSM {
  #states;
  #transitions;
  #current;
  #time = 0;
  #running = false;
  #listeners = new Set();
  #transitionsRun = 0;
  /** The `go`s that wait for the running transition, or null where none is running. */
  #waiting = null;

  constructor({ initial, states, transitions = [] }) {
    this.#states = new Map(Object.entries(states));
    this.#transitions = [...transitions];
    this.#current = this.#known(initial);
    for (const { from, to } of transitions) {
      if (from !== '*') this.#known(from);
      this.#known(to);
    }
  }

  get current() {
    return this.#current;
  }

  get timeInState() {
    return this.#time;
  }

  get snapshot() {
    return { running: this.#running, current: this.#current, timeInState: this.#time };
  }

  is(state) {
    return state === this.#current;
  }

  onChange(listener) {
    const registration = { listener };
    this.#listeners.add(registration);
    return () => void this.#listeners.delete(registration);
  }

  start(context) {
    this.#running = true;
    this.#runToCompletion(() => this.#hooks.enter?.(context, this.#info, undefined));
  }

  update(context, dt) {
    this.#time += dt;
    const before = this.#transitionsRun;
    const requested = this.#hooks.update?.(context, dt, this.#info);
    if (this.#transitionsRun !== before) return; // The hook called `go`, and that ends the update.
    const passes = ({ from, when }) => (from === '*' || from === this.#current) && when(context, this.#info);
    const target = requested ?? this.#transitions.find(passes)?.to;
    if (target !== undefined) this.go(context, target);
  }

  /** Transitions now. From `exit`, `enter` or a listener, it waits until the running transition is over. */
  go(context, state) {
    this.#known(state);
    const transition = () => this.#transition(context, state);
    if (this.#waiting) this.#waiting.push(transition);
    else this.#runToCompletion(transition);
  }

  get #hooks() {
    return this.#states.get(this.#current);
  }

  get #info() {
    return { time: this.#time };
  }

  #known(state) {
    if (!this.#states.has(state)) throw new Error(`This machine has no state named "${state}".`);
    return state;
  }

  #runToCompletion(first) {
    this.#waiting = [first];
    try {
      for (const step of this.#waiting) step();
    } finally {
      this.#waiting = null;
    }
  }

  #transition(context, to) {
    const from = this.#current;
    if (to === from) return;
    this.#hooks.exit?.(context, this.#info, to);
    this.#current = to;
    this.#time = 0;
    this.#transitionsRun += 1;
    this.#hooks.enter?.(context, this.#info, from);
    for (const { listener } of [...this.#listeners]) listener(from, to, context);
  }
}
