const WORDING = {
  'state-already-defined': ['a name that no other state has', 'Import the first token, or choose another name.'],
  'state-not-registered': ['a world with the state plugin', 'Call createApp or registerStatesPlugin first.'],
  'invalid-variant': ["one of the token's variants", 'detail.valid lists them.'],
  'state-default-required': ['at least one variant, and none twice', 'List each once, the default first.'],
};

export const STATE_ERROR_CODES = Object.freeze(Object.keys(WORDING));

export class StateError extends Error {
  name = 'StateError';

  constructor(code, detail) {
    const [expected, hint] = WORDING[code];
    super(`${code} for "${detail.name}": expected ${expected}. ${hint}`);
    Object.assign(this, { code, expected, hint, detail });
  }
}
