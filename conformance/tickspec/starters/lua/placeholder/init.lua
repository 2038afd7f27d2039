-- A small library that meets every rule, so that the starter runs before it is connected to yours.
-- Delete this folder then.

local states = require("placeholder.states")
local World = require("placeholder.world")

return {
  Machine = require("placeholder.fsm"),
  World = World,
  ERROR_CODES = require("placeholder.errors").CODES,
  define_state = require("placeholder.tokens").define,
  despawn_on = require("placeholder.scopes").despawn_on,
  states = states,

  --- A world that comes with the state plugin. `dispose_states` takes the plugin away again.
  new_app = function(world)
    world = world or World.new()
    return { world = world, dispose_states = states.install(world) }
  end,
}
