-- Puts the `tick` library under test. It holds calls only: what an adapter mends, the kit cannot see.
--
--   tickspec check --strict -- lua5.4 examples/lua/adapter.lua

-- `require` searches the current folder, and the kit may be run from any.
local here = arg[0]:match("^.*[/\\]") or "./"
package.path = here .. "?.lua;" .. package.path

local protocol = require("protocol")

local App = require("tick.app")
local errors = require("tick.errors")
local Machine = require("tick.fsm")
local scopes = require("tick.scopes")
local states = require("tick.states")
local tokens = require("tick.tokens")
local World = require("tick.world")

local names, hook, context = protocol.names, protocol.hook, protocol.context

-- One function for each op of docs/protocol.md. `c` is the command, in which an empty list may be missing.
local ops = {}

-- World states ---------------------------------------------------------------------------------------

function ops.define(c)
  local token = tokens.define(c.state, c.variants or {})
  names.token[c.state] = token
  local indices = {}
  for i, variant in ipairs(c.variants or {}) do
    indices[i] = token.indices[variant]
  end
  return { name = token.name, variants = token.variants, default = token.default, indices = indices }
end

function ops.codes()
  return errors.CODES
end

function ops.subscribe(c)
  names.handle[c.handle] = names.token[c.state]:on(c.edge, c.variant, hook(c.hook, "callback"))
end

function ops.label(c)
  return names.token[c.state]:label(c.edge, c.variant)
end

function ops.world(c)
  names.world[c.world] = World.new()
end

function ops.install(c)
  names.handle[c.handle] = states.install(names.world[c.world])
end

function ops.app(c)
  local app = App.new(c.own_world and World.new() or nil)
  names.world[c.world], names.handle[c.handle] = app.world, app.dispose_states
end

function ops.system(c)
  names.world[c.world].schedule:add(c.system, hook(c.hook, "callback"), { before = c.before, after = c.after })
end

function ops.frame(c)
  names.world[c.world]:update()
end

function ops.request(c)
  return states.request(names.world[c.world], names.token[c.state], c.variant, c.force)
end

function ops.current(c)
  return states.current(names.world[c.world], names.token[c.state])
end

function ops.previous(c)
  return states.previous(names.world[c.world], names.token[c.state])
end

function ops.pending(c)
  return states.pending(names.world[c.world], names.token[c.state])
end

function ops.spawn(c)
  names.entity[c.entity] = names.world[c.world]:spawn()
end

function ops.despawn(c)
  names.world[c.world]:despawn(names.entity[c.entity])
end

function ops.alive(c)
  return names.world[c.world]:is_alive(names.entity[c.entity])
end

function ops.scope(c)
  scopes.despawn_on(names.world[c.world], names.entity[c.entity], names.token[c.state], c.edge, c.variant)
end

function ops.marker(c)
  return names.world[c.world]:get_component(names.entity[c.entity], "__scopedTo__" .. c.state)
end

local function count_keys(map)
  local count = 0
  for _ in pairs(map) do
    count = count + 1
  end
  return count
end

function ops.footprint(c)
  local world = names.world[c.world]
  return {
    systems = #world.schedule.systems,
    components = count_keys(world.components),
    resources = count_keys(world.resources),
  }
end

-- The FSM --------------------------------------------------------------------------------------------

local function build(name, definition)
  names.machine[name] = Machine.new(definition)
  names.definition[name] = definition
end

function ops.machine(c)
  local definition = { initial = c.initial, states = {}, transitions = {} }
  for _, state in ipairs(c.states or {}) do
    definition.states[state.name] = {
      enter = hook(state.enter, "enter"),
      update = hook(state.update, "update"),
      exit = hook(state.exit, "exit"),
    }
  end
  for i, guard in ipairs(c.transitions or {}) do
    definition.transitions[i] = { from = guard.from, to = guard.to, when = hook(guard.when, "guard") }
  end
  build(c.machine, definition)
end

function ops.twin(c)
  build(c.machine, names.definition[c.of])
end

function ops.start(c)
  names.machine[c.machine]:start(context(c.context))
end

function ops.update(c)
  names.machine[c.machine]:update(context(c.context), c.dt)
end

function ops.go(c)
  names.machine[c.machine]:go(context(c.context), c.to)
end

function ops.read(c)
  local machine = names.machine[c.machine]
  return { current = machine.current, time = machine.time }
end

function ops.is(c)
  return names.machine[c.machine]:is(c.state)
end

function ops.listen(c)
  names.handle[c.handle] = names.machine[c.machine]:on_change(hook(c.hook, "listener"))
end

function ops.snapshot(c)
  names.snapshot[c.snapshot] = names.machine[c.machine]:snapshot()
  return names.snapshot[c.snapshot]
end

function ops.reread(c)
  return names.snapshot[c.snapshot]
end

protocol.serve({
  name = "tick (Lua)",
  version = "1.0",
  capabilities = {
    "reset", "throw",
    "state", "state.worlds", "state.dispose", "state.codes", "state.labels",
    "state.schedule", "state.app", "state.inspect",
    "fsm", "fsm.reentrant",
  },
  reset = tokens.clear,
  ops = ops,
})
