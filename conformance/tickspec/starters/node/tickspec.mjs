// Speaks version 1 of the tickspec protocol, so that an adapter holds only its calls into a library.
// You should not need to edit this file. tickspec's docs/adapters.md describes `serve` and the calls.

import { spawnSync } from 'node:child_process';
import { readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, extname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import vm from 'node:vm';

const REQUIRED_CALLS = {
  state: 'define describe world install request current previous subscribe spawn despawn alive scope frame',
  fsm: 'build start update go read is listen snapshot',
};
const OPTIONAL_CALLS = {
  'state.codes': 'codes',
  'state.labels': 'label',
  'state.schedule': 'system',
  'state.app': 'app',
  'state.inspect': 'pending marker footprint',
};

/** Answers requests on standard input until it ends. `state` and `fsm` get the library, and give the calls. */
export async function serve({ name, version = '', library = [], state, fsm, without = [] }) {
  const specifiers = [library].flat();
  if (specifiers.length > 0 && !vm.SourceTextModule) restartWithModuleFlags();

  const reply = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr); // What the library prints goes to the log.

  async function freshStage() {
    const loaded = await loadAfresh(specifiers);
    return new Stage({ state: await state?.(...loaded), fsm: await fsm?.(...loaded) });
  }
  let stage = await freshStage().catch((error) => quit(`Cannot load the library. ${error?.stack ?? error}`));
  const resets = specifiers.length > 0 || !state;
  const capabilities = [...(resets ? ['reset'] : []), 'throw', ...capabilitiesOf(stage.calls)];
  const hello = { protocol: 1, name, version, capabilities: capabilities.filter((c) => !without.includes(c)) };

  for await (const line of linesOf(process.stdin)) {
    const { id, commands } = JSON.parse(line);
    const outcomes = [];
    for (const command of commands ?? []) {
      if (command.op === 'reset') stage = await freshStage();
      const outcome = command.op === 'hello' ? { value: hello } : stage.perform(command);
      outcomes.push(stage.withTrace(outcome instanceof Promise ? await outcome : outcome));
    }
    await new Promise((written) => reply(JSON.stringify({ id, outcomes }) + '\n', written));
  }
  process.exit(0); // The library may have timers running.
}

function quit(message) {
  console.error(message);
  process.exit(1);
}

function capabilitiesOf(systems) {
  const capabilities = [];
  for (const [system, calls] of Object.entries(systems)) {
    if (!calls) continue;
    const has = (call) => typeof calls[call] === 'function';
    const optional = Object.keys(OPTIONAL_CALLS).filter(
      (each) => each.startsWith(system) && OPTIONAL_CALLS[each].split(' ').some(has),
    );
    const needed = [REQUIRED_CALLS[system], ...optional.map((each) => OPTIONAL_CALLS[each])];
    const missing = needed
      .join(' ')
      .split(' ')
      .filter((call) => !has(call));
    if (missing.length > 0) quit(`Add these to the adapter's ${system} calls: ${missing.join(', ')}.`);
    capabilities.push(system, ...(calls.declares ?? []), ...optional);
  }
  return capabilities;
}

// Not node:readline, which in some versions also ends a line at a U+2028 inside a name.
async function* linesOf(stream) {
  let rest = '';
  for await (const chunk of stream.setEncoding('utf8')) {
    const lines = chunk.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop();
    yield* lines.filter((line) => line.trim());
  }
  if (rest.trim()) yield rest;
}

// Names, hooks, traces and outcomes

/** What a script's `throw` throws. */
class TaggedError extends Error {}

/** A mistake in the adapter. It must never pass for a throw that a rule asks for. */
class AdapterError extends Error {}

class Names extends Map {
  the(name) {
    if (!this.has(name)) throw new Error(`nothing is named ${JSON.stringify(name)}`);
    return this.get(name);
  }

  nameOf(thing) {
    for (const [name, known] of this) if (known === thing) return name;
    return null;
  }
}

/** Everything that `reset` forgets. */
class Stage {
  trace = [];
  hooks = new Names();
  handles = new Names();
  worlds = new Names();
  contexts = new Names();

  constructor(calls) {
    this.calls = calls;
    this.operations = {
      __proto__: null,
      reset: () => ({}),
      hook: (c) => this.setHook(c),
      release: (c) => done(this.handles.the(c.handle)()),
      ...(calls.state && stateOperations(calls.state, this)),
      ...(calls.fsm && fsmOperations(calls.fsm, this)),
    };
  }

  perform(command) {
    const operation = this.operations[command.op];
    if (!operation) return { unsupported: `the command ${JSON.stringify(command.op)}` };
    try {
      const outcome = operation(command);
      return outcome instanceof Promise ? outcome.catch((error) => this.failure(error)) : outcome;
    } catch (error) {
      return this.failure(error);
    }
  }

  withTrace(outcome) {
    return this.trace.length > 0 ? { ...outcome, trace: this.trace.splice(0) } : outcome;
  }

  failure(error) {
    return error instanceof AdapterError ? { unsupported: error.message } : { thrown: this.describe(error) };
  }

  describe(error) {
    const { state } = this.calls;
    const tag = tagIn(error);
    if (tag !== undefined) return { tag };
    if (state?.isDuplicateComponent?.(error)) return { code: 'component-already-present' };
    const { code, expected, hint, detail } = (state?.describeError ? state.describeError(error) : error) ?? {};
    const message = String(error?.message ?? error);
    return typeof code === 'string' ? asJson({ code, expected, hint, detail, message }) : { message };
  }

  setHook({ hook: name, do: script, returns, once }) {
    if (!this.hooks.has(name)) this.hooks.set(name, makeHook(name, this));
    Object.assign(this.hooks.get(name), { script: script ?? [], returns: returns ?? undefined, once });
    return {};
  }
}

/** One function for each role, made once, so that a hook stays the same object to the library. */
function makeHook(name, stage) {
  const at = (context, info) => ({ hook: name, context: stage.contexts.nameOf(context), time: info?.time });
  const hook = {
    callback: (world) => call({ hook: name, world: stage.worlds.nameOf(world) }),
    enter: (context, info, from) => call({ ...at(context, info), from }),
    update: (context, dt, info) => call({ ...at(context, info), dt }),
    exit: (context, info, to) => call({ ...at(context, info), to }),
    guard: (context, info) => call(at(context, info)) === true,
    listener: (from, to, context) => call({ ...at(context), from, to }),
  };
  function call(entry) {
    const { script, returns, once } = hook;
    stage.trace.push(entry);
    if (once) Object.assign(hook, { script: [], returns: undefined });
    for (const command of script) {
      if (command.op === 'throw') throw new TaggedError(command.tag);
      stage.trace.push(stage.perform(command));
    }
    return returns;
  }
  return hook;
}

/** The tag of the error that `throw` made, however the library has wrapped it. */
function tagIn(error, seen = new Set()) {
  if (error instanceof TaggedError) return error.message;
  if (!error || seen.has(error)) return undefined;
  seen.add(error);
  return [error.cause, error.errors]
    .flat()
    .map((inner) => tagIn(inner, seen))
    .find((tag) => tag !== undefined);
}

/** A copy, as the value is at this moment. */
const asJson = (thing) => (thing && typeof thing === 'object' ? JSON.parse(JSON.stringify(thing)) : thing);
const value = (thing) => ({ value: asJson(thing) });
const done = (result) => (result instanceof Promise ? result.then(() => ({})) : {});

function keep(names, name, thing) {
  names.set(name, thing);
  return {};
}

function stateOperations(calls, stage) {
  const { hooks, handles, worlds } = stage;
  const [tokens, entities] = [new Names(), new Names()];
  const world = (c) => worlds.the(c.world);
  const token = (c) => tokens.the(c.state);
  const entity = (c) => entities.the(c.entity);
  const callback = (c) => hooks.the(c.hook).callback;
  function result(c, given) {
    if (typeof given?.ok !== 'boolean') {
      throw new AdapterError(`${c.op} must give { ok: true, value } or { ok: false, error }, not ${given}`);
    }
    if (!given.ok) return { error: stage.describe(given.error) };
    return c.op === 'request' ? {} : value(given.value);
  }
  function optional(call) {
    if (!calls[call]) throw new AdapterError(`the adapter has no call named ${call}`);
    return calls[call].bind(calls);
  }
  return {
    define(c) {
      const listed = c.variants ?? [];
      tokens.set(c.state, calls.define(c.state, [...listed]));
      const { indices, ...described } = calls.describe(token(c));
      const indexOf = (variant) => (indices instanceof Map ? indices.get(variant) : indices[variant]);
      return value({ ...described, indices: listed.map(indexOf) });
    },
    world: (c) => keep(worlds, c.world, calls.world()),
    install: (c) => keep(handles, c.handle, calls.install(world(c))),
    request: (c) => result(c, calls.request(world(c), token(c), c.variant, c.force === true)),
    current: (c) => result(c, calls.current(world(c), token(c))),
    previous: (c) => result(c, calls.previous(world(c), token(c))),
    subscribe: (c) => keep(handles, c.handle, calls.subscribe(token(c), c.variant, c.edge, callback(c))),
    spawn: (c) => keep(entities, c.entity, calls.spawn(world(c))),
    despawn: (c) => done(calls.despawn(world(c), entity(c))),
    alive: (c) => value(calls.alive(world(c), entity(c))),
    scope: (c) => done(calls.scope(world(c), entity(c), token(c), c.variant, c.edge)),
    frame: (c) => done(calls.frame(world(c))),
    codes: () => value([...optional('codes')()]),
    label: (c) => value(optional('label')(token(c), c.variant, c.edge)),
    system: (c) => done(optional('system')(world(c), c.system, callback(c), c.before ?? [], c.after ?? [])),
    async app(c) {
      const own = c.own_world ? calls.world() : undefined;
      const app = await optional('app')(own);
      handles.set(c.handle, app.dispose);
      return keep(worlds, c.world, own ?? app.world); // An app must not get away with ignoring the given world.
    },
    pending: (c) => value(optional('pending')(world(c), token(c))),
    marker: (c) => value(optional('marker')(world(c), entity(c), `__scopedTo__${c.state}`)),
    footprint: (c) => value(optional('footprint')(world(c))),
  };
}

function fsmOperations(calls, { hooks, handles, contexts }) {
  const [machines, definitions, snapshots] = [new Names(), new Names(), new Names()];
  const machine = (c) => machines.the(c.machine);
  function context({ context: name }) {
    if (!contexts.has(name)) contexts.set(name, { name });
    return contexts.get(name);
  }
  function hooksOf(state) {
    const roles = ['enter', 'update', 'exit'].filter((role) => state[role] != null);
    return Object.fromEntries(roles.map((role) => [role, hooks.the(state[role])[role]]));
  }
  function build(c, definition) {
    machines.set(c.machine, calls.build(definition));
    return keep(definitions, c.machine, definition);
  }
  function reread(c) {
    const snapshot = snapshots.the(c.snapshot);
    return value(calls.snapshotAsJson ? calls.snapshotAsJson(snapshot) : snapshot);
  }
  return {
    machine(c) {
      const definition = {
        initial: c.initial,
        states: Object.fromEntries((c.states ?? []).map((state) => [state.name, hooksOf(state)])),
        transitions: (c.transitions ?? []).map(({ from, to, when }) => ({ from, to, when: hooks.the(when).guard })),
      };
      return build(c, calls.define ? calls.define(definition) : definition);
    },
    twin: (c) => build(c, definitions.the(c.of)),
    start: (c) => done(calls.start(machine(c), context(c))),
    update: (c) => done(calls.update(machine(c), context(c), c.dt)),
    go: (c) => done(calls.go(machine(c), context(c), c.to)),
    read: (c) => value(calls.read(machine(c))),
    is: (c) => value(calls.is(machine(c), c.state)),
    listen: (c) => keep(handles, c.handle, calls.listen(machine(c), hooks.the(c.hook).listener)),
    snapshot(c) {
      snapshots.set(c.snapshot, calls.snapshot(machine(c)));
      return reread(c);
    },
    reread,
  };
}

// Loading a library afresh. `import()` never forgets a module, so ES modules are linked here instead.

function restartWithModuleFlags() {
  const flags = ['--experimental-vm-modules', '--experimental-import-meta-resolve', '--no-warnings'];
  // Without these two, V8 lets thousands of dead copies of the library pile up.
  flags.push('--no-compilation-cache', '--heap-growing-percent=20');
  const words = [...flags, ...process.execArgv, ...process.argv.slice(1)];
  const { status, signal, error } = spawnSync(process.execPath, words, { stdio: 'inherit' });
  if (status === null) quit(`The adapter ended early: ${signal ?? error}`);
  process.exit(status);
}

function remembered(compute, known = new Map()) {
  return (key) => (known.has(key) ? known : known.set(key, compute(key))).get(key);
}

const resolverIn = remembered((parent) => remembered((specifier) => import.meta.resolve(specifier, parent)));

/** The text of an ES module, or undefined for anything that `require` loads. */
const moduleSource = remembered((url) => {
  const extension = url.startsWith('file:') && extname(fileURLToPath(url));
  if (extension !== '.mjs' && extension !== '.js') return undefined;
  const source = readFileSync(new URL(url), 'utf8');
  return extension === '.js' && isCommonJs(source) ? undefined : source;
});

function isCommonJs(source) {
  try {
    return Boolean(vm.compileFunction(source));
  } catch {
    return false;
  }
}

// These are shared, and cleared for each load: Node never frees a module whose callbacks lead back to it.
const [modules, linking] = [new Map(), new Map()];
let require;

/** Evaluates these modules anew, with all that they import. Paths start from the adapter's folder. */
async function loadAfresh(specifiers) {
  const adapter = pathToFileURL(join(realpathSync(dirname(process.argv[1])), 'adapter')).href;
  require = createRequire(adapter); // A new one, since each remembers all that it has loaded.
  for (const path of Object.keys(require.cache)) if (!path.endsWith('.node')) delete require.cache[path];
  modules.clear();
  linking.clear();

  const loaded = [];
  for (const specifier of specifiers) {
    const url = await resolverIn(adapter)(String(specifier));
    const isModule = moduleSource(url) !== undefined;
    loaded.push(isModule ? (await importFrom(url, { identifier: adapter })).namespace : required(url));
  }
  return loaded;
}

const required = (url) => require(url.startsWith('file:') ? fileURLToPath(url) : url);

const moduleAt = remembered((url) => {
  const source = moduleSource(url);
  return source === undefined ? wrapExports(required(url)) : parseModule(source, url);
}, modules);

const findModule = async (specifier, { identifier }) => moduleAt(await resolverIn(identifier)(specifier));
const link = remembered((module) => module.status === 'unlinked' && module.link(findModule), linking);

async function importFrom(specifier, parent) {
  const module = await findModule(specifier, parent);
  await link(module);
  if (module.status !== 'evaluating') await module.evaluate();
  return module;
}

function parseModule(source, url) {
  const filename = fileURLToPath(url);
  const meta = { url, filename, dirname: dirname(filename), resolve: resolverIn(url) };
  try {
    return new vm.SourceTextModule(source, {
      identifier: url,
      initializeImportMeta: (empty) => Object.assign(empty, meta),
      importModuleDynamically: importFrom,
    });
  } catch (error) {
    throw new SyntaxError(`${error.message}. To see where, run: node --check ${filename}`);
  }
}

function wrapExports(exported) {
  const names = new Set(['default', ...Object.keys(Object(exported))]);
  return new vm.SyntheticModule([...names], function () {
    for (const name of names) this.setExport(name, name === 'default' ? exported : exported[name]);
  });
}
