// The types of an adapter. tickspec's docs/adapters.md says what each call must do.

export type Edge = 'enter' | 'exit';
export type Result<Value> = { ok: true; value: Value } | { ok: false; error: unknown };
type Disposer = () => unknown;
type MaybePromise<Value> = Value | Promise<Value>;

export interface StateCalls<Token = any, World = any, Entity = any> {
  declares?: readonly ('state.worlds' | 'state.dispose')[];
  define(name: string, variants: string[]): Token;
  describe(token: Token): {
    name: string;
    variants: readonly string[];
    default: string;
    indices: ReadonlyMap<string, number> | Readonly<Record<string, number>>;
  };
  world(): World;
  install(world: World): Disposer | void;
  request(world: World, token: Token, variant: string, force: boolean): { ok: true } | { ok: false; error: unknown };
  current(world: World, token: Token): Result<string>;
  spawn(world: World): Entity;
  despawn(world: World, entity: Entity): unknown;
  alive(world: World, entity: Entity): boolean;
  frame(world: World): unknown;

  previous?(world: World, token: Token): Result<string>;
  subscribe?(token: Token, variant: string, edge: Edge, callback: (world: World) => void): Disposer;
  scope?(world: World, entity: Entity, token: Token, variant: string, edge: Edge): unknown;
  codes?(): Iterable<string>;
  label?(token: Token, variant: string, edge: Edge): string;
  system?(world: World, name: string, run: (world: World) => void, before: string[], after: string[]): unknown;
  app?(world: World | undefined): MaybePromise<{ world: World; dispose: Disposer }>;
  pending?(world: World, token: Token): { variant: string; force: boolean } | null | undefined;
  marker?(world: World, entity: Entity, component: string): { mode: number; value: number } | null | undefined;
  footprint?(world: World): { systems?: number | null; components?: number | null; resources?: number | null };
  isDuplicateComponent?(error: any): boolean;
  describeError?(error: any): { code: string; expected?: string; hint?: string; detail?: object } | null | undefined;
}

/** What the kit passes to `start`, `update` and `go`. Hooks must get this very object. */
export type Context = { name: string };
export type Info = { time: number };

export interface FsmHooks {
  enter?(context: Context, info: Info, from?: string): void;
  update?(context: Context, dt: number, info: Info): string | undefined;
  exit?(context: Context, info: Info, to: string): void;
}

export interface FsmDefinition {
  initial: string;
  states: Record<string, FsmHooks>;
  transitions: { from: string; to: string; when(context: Context, info: Info): boolean }[];
}

export interface FsmCalls<Machine = any, Definition = FsmDefinition, Snapshot = any> {
  declares?: readonly 'fsm.reentrant'[];
  define?(definition: FsmDefinition): Definition;
  build(definition: Definition): Machine;
  start(machine: Machine, context: Context): unknown;
  update(machine: Machine, context: Context, dt: number): unknown;
  read(machine: Machine): { current: string | null | undefined; time: number };

  go?(machine: Machine, context: Context, to: string): unknown;
  is?(machine: Machine, state: string): boolean;
  listen?(machine: Machine, listener: (from: string, to: string, context: Context) => void): Disposer;
  snapshot?(machine: Machine): Snapshot;
  snapshotAsJson?(snapshot: Snapshot): { running: boolean; current: string | null | undefined; timeInState: number };
}

type Limit =
  | 'tokens'
  | 'variants'
  | 'callbacks'
  | 'entities'
  | 'frames'
  | 'states'
  | 'guards'
  | 'listeners'
  | 'updates';

export interface Options {
  name: string;
  version?: string;
  state?: (...libraries: any[]) => MaybePromise<StateCalls>;
  fsm?: (...libraries: any[]) => MaybePromise<FsmCalls<any, any>>;
  reset?: () => unknown;
  limits?: Partial<Record<Limit, number>>;
  without?: readonly string[];
}

export class AdapterError extends Error {}

export function createResponder(
  options: Options,
  loading?: { load?: () => MaybePromise<unknown[]>; reloads?: boolean },
): Promise<(request: string) => Promise<string>>;
