-- The state machine of one actor. It has no clock: its owner calls `update`.

local Callbacks = require("placeholder.callbacks")

local ANY = "*"

local Machine = {}
Machine.__index = Machine

local function check_declared(states, name)
  if states[name] == nil then
    error(("unknown state '%s'"):format(name))
  end
end

local function check_running(self)
  if not self.running then
    error("the machine has not been started", 3)
  end
end

local function call_hook(self, hook, ...)
  local fn = self.states[self.current][hook]
  if fn then
    return fn(...)
  end
end

local function info(self)
  return { time = self.time }
end

local function transition(self, context, to)
  local from = self.current
  if to == from then
    return
  end
  call_hook(self, "exit", context, info(self), to)
  self.current, self.time = to, 0
  self.changes = self.changes + 1
  call_hook(self, "enter", context, info(self), from)
  self.listeners:call(from, to, context)
end

-- Runs `first`, then every `go` made in the meantime, so that transitions never nest.
local function run_to_completion(self, first, ...)
  self.waiting = {}
  local ok, err = pcall(function(...)
    first(self, ...)
    for _, request in ipairs(self.waiting) do
      transition(self, request.context, request.to)
    end
  end, ...)
  self.waiting = nil -- However that ended, the machine must be free for the next call.
  if not ok then
    error(err, 0)
  end
end

local function first_passing_target(self, context)
  for _, guard in ipairs(self.transitions) do
    if (guard.from == self.current or guard.from == ANY) and guard.when(context, info(self)) then
      return guard.to
    end
  end
end

--- `definition` has `initial`, `states` (by name, each with optional `enter`, `update` and `exit`)
--- and optional `transitions` (a list of `from`, `to` and `when`). Machines may share one.
function Machine.new(definition)
  local states, transitions = definition.states, definition.transitions or {}
  check_declared(states, definition.initial)
  for _, guard in ipairs(transitions) do
    check_declared(states, guard.to)
    if guard.from ~= ANY then
      check_declared(states, guard.from)
    end
  end
  return setmetatable({
    states = states,
    transitions = transitions,
    listeners = Callbacks.new(),
    running = false,
    current = definition.initial,
    time = 0,
    changes = 0,
  }, Machine)
end

function Machine:start(context)
  if self.running then
    error("the machine has already been started", 2)
  end
  self.running = true
  run_to_completion(self, call_hook, "enter", context, info(self))
end

function Machine:update(context, dt)
  check_running(self)
  self.time = self.time + dt
  local changes = self.changes
  local to = call_hook(self, "update", context, dt, info(self))
  -- Comparing states would miss a hook that went away and came back.
  if self.changes ~= changes then
    return
  end
  to = to or first_passing_target(self, context)
  if to then
    self:go(context, to)
  end
end

--- Transitions at once or, during a transition, as soon as that is over.
function Machine:go(context, to)
  check_running(self)
  check_declared(self.states, to)
  if self.waiting then
    table.insert(self.waiting, { context = context, to = to })
  else
    run_to_completion(self, transition, context, to)
  end
end

function Machine:is(state)
  return self.current == state
end

--- `listener` gets `from, to, context`. Returns the function that removes it.
function Machine:on_change(listener)
  return self.listeners:add(listener)
end

function Machine:snapshot()
  return { running = self.running, current = self.current, timeInState = self.time }
end

return Machine
