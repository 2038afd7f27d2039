// A small library that meets every rule, so that the starter runs before it is connected to yours.
// Delete this folder then.

export { STATE_ERROR_CODES } from './errors.mjs';
export { FSM } from './fsm.mjs';
export * from './states.mjs';
export { addOnEnter, addOnExit, defineState, forgetStates, OnEnter, OnExit } from './tokens.mjs';
export { ComponentAlreadyPresentError, World } from './world.mjs';
