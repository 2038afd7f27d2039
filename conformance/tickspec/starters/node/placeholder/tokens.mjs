// What all worlds share: the tokens, and the callbacks on their variants.

import { StateError } from './errors.mjs';

/** By name, in the order of definition. */
export const tokens = new Map();
const watchers = new Set();
const callbacksByLabel = new Map();

export function defineState(name, variants) {
  if (tokens.has(name)) throw new StateError('state-already-defined', { name });
  const nameToIdx = new Map(variants.map((variant, index) => [variant, index]));
  if (variants.length === 0 || nameToIdx.size < variants.length) {
    throw new StateError('state-default-required', { name });
  }
  const token = Object.freeze({ name, variants: Object.freeze([...variants]), nameToIdx, defaultValue: variants[0] });
  tokens.set(name, token);
  watchers.forEach((watcher) => watcher(token));
  return token;
}

/** For tests: forgets every token and callback. */
export function forgetStates() {
  for (const registry of [tokens, watchers, callbacksByLabel]) registry.clear();
}

/** Calls `watcher` with every token, and with each new one until the result is called. */
export function watchTokens(watcher) {
  tokens.forEach((token) => watcher(token));
  watchers.add(watcher);
  return () => watchers.delete(watcher);
}

// As JSON, so that no choice of names makes two labels alike.
export const OnEnter = (token, variant) => `OnEnter${JSON.stringify([token.name, variant])}`;
export const OnExit = (token, variant) => `OnExit${JSON.stringify([token.name, variant])}`;

export const addOnEnter = (token, variant, callback) => addCallback(OnEnter(token, variant), callback);
export const addOnExit = (token, variant, callback) => addCallback(OnExit(token, variant), callback);

function addCallback(label, callback) {
  if (!callbacksByLabel.has(label)) callbacksByLabel.set(label, new Set());
  const registration = { callback };
  callbacksByLabel.get(label).add(registration);
  return () => void callbacksByLabel.get(label).delete(registration);
}

export function dispatch(label, world) {
  // A copy, since a callback may add or release callbacks.
  for (const { callback } of [...(callbacksByLabel.get(label) ?? [])]) callback(world);
}
