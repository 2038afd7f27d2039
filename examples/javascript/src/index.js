export { createApp, statePlugin } from './app.js';
export { STATE_ERROR_CODES, StateError } from './errors.js';
export { FSM } from './fsm.js';
export * from './states.js';
export { addOnEnter, addOnExit, defineState, OnEnter, OnExit } from './tokens.js';
export { ComponentAlreadyPresentError, World } from './world.js';
