-- A world that comes with the state plugin.

local states = require("tick.states")
local World = require("tick.world")

local App = {}

--- Makes a world where it is given none. `dispose_states` takes the plugin away again.
function App.new(world)
  world = world or World.new()
  return { world = world, dispose_states = states.install(world) }
end

return App
