-- The state plugin: each world's current variants, its requests, and the system that serves them.
-- Requests and reads return `nil, error` where they fail.

local errors = require("placeholder.errors")
local scopes = require("placeholder.scopes")
local tokens = require("placeholder.tokens")

local states = {}

local RESOURCE = "states"
local SYSTEM = "transitionStates"
local ORDER = { after = { "input-frame-start-scan" }, before = { "propagateTransforms" } }

-- Made on first use, so a token that is defined after the install needs no announcing.
local function slot_of(world, token)
  local slots = world.resources[RESOURCE]
  if not slots then
    return nil, errors.not_registered(token)
  end
  slots[token] = slots[token] or { current = token.default, previous = token.default }
  return slots[token]
end

local function run_edge(world, token, edge, variant)
  scopes.despawn_scoped(world, token, edge, variant)
  token.callbacks[variant][edge]:call(world)
end

local function serve(world, token, slot)
  local request = slot.pending
  local from, to = slot.current, request.variant
  if to ~= from or request.force then
    slot.previous, slot.current = from, to
    run_edge(world, token, "exit", from)
    run_edge(world, token, "enter", to)
  end
  -- By identity: a callback's request is kept even where it equals this one.
  if slot.pending == request then
    slot.pending = nil
  end
end

local function transition_states(world)
  for _, token in tokens.each() do
    local slot = slot_of(world, token)
    if slot and slot.pending then
      serve(world, token, slot)
    end
  end
end

--- Returns the function that undoes it. A second install changes nothing, nor does its disposer.
function states.install(world)
  if world.resources[RESOURCE] then
    return function() end
  end
  local slots = {}
  world.schedule:add(SYSTEM, transition_states, ORDER)
  world.resources[RESOURCE] = slots
  return function()
    if world.resources[RESOURCE] ~= slots then
      return -- It has run before, and must leave a later install alone.
    end
    world.resources[RESOURCE] = nil
    world.schedule:remove(SYSTEM)
    for _, token in tokens.each() do
      scopes.forget(world, token)
    end
  end
end

--- Asks for a transition in the next frame. With `force`, it runs even for the current variant.
function states.request(world, token, variant, force)
  local slot, err = slot_of(world, token)
  if not slot then
    return nil, err
  elseif not token.indices[variant] then
    return nil, errors.invalid_variant(token, variant)
  end
  slot.pending = { variant = variant, force = force or false }
  return true
end

local function reader(field)
  return function(world, token)
    local slot, err = slot_of(world, token)
    if not slot then
      return nil, err
    end
    return slot[field]
  end
end

states.current = reader("current")
states.previous = reader("previous")
states.pending = reader("pending")

return states
