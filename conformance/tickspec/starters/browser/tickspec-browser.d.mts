import type { Options } from './tickspec-core.mjs';

export type * from './tickspec-core.mjs';

export function serve(options: Options & { url?: string }): Promise<void>;

export function reportFailure(error: unknown): void;
