import type { Options } from './tickspec-core.mjs';

export type * from './tickspec-core.mjs';

export function serve(options: Options & { library?: string | URL | readonly (string | URL)[] }): Promise<never>;
