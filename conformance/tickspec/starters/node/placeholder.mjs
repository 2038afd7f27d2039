// A stand-in, so that the starter runs before it is connected to your library. Delete it then.
// It meets every MUST, and breaks a few SHOULDs: its `go` never waits for a running transition.

export class FSM {
  running = false;
  timeInState = 0;
  listeners = [];

  constructor({ initial, states, transitions }) {
    Object.assign(this, { current: initial, states, transitions });
    const sources = transitions.map(({ from }) => from).filter((from) => from !== '*');
    for (const name of [initial, ...sources, ...transitions.map(({ to }) => to)]) this.state(name);
  }

  state(name) {
    if (!Object.hasOwn(this.states, name)) throw new Error(`Unknown state: ${name}`);
    return this.states[name];
  }

  start(context) {
    this.running = true;
    this.state(this.current).enter?.(context, { time: 0 });
  }

  update(context, dt) {
    const info = { time: (this.timeInState += dt) };
    const to =
      this.state(this.current).update?.(context, dt, info) ??
      this.transitions.find(({ from, when }) => ['*', this.current].includes(from) && when(context, info))?.to;
    if (to !== undefined) this.go(context, to);
  }

  go(context, to) {
    const [from, next] = [this.current, this.state(to)];
    if (to === from) return;
    this.state(from).exit?.(context, { time: this.timeInState }, to);
    Object.assign(this, { current: to, timeInState: 0 });
    next.enter?.(context, { time: 0 }, from);
    this.listeners.forEach((listener) => listener(from, to, context));
  }

  is(name) {
    return this.current === name;
  }

  onChange(listener) {
    this.listeners = [...this.listeners, listener];
    return () => (this.listeners = this.listeners.filter((other) => other !== listener));
  }

  get snapshot() {
    const { running, current, timeInState } = this;
    return { running, current, timeInState };
  }
}
