import { registerStatesPlugin } from './states.js';
import { World } from './world.js';

/** A plugin sets something up in an app, and gives the function that undoes it. */
export const statePlugin = () => (app) => registerStatesPlugin(app.world);

/** `app.use(plugin)` gives the plugin's fiber, whose `dispose` undoes it. */
export function createApp(world = new World()) {
  const app = { world, use: (plugin) => ({ dispose: plugin(app) }) };
  app.stateFiber = app.use(statePlugin());
  return app;
}
