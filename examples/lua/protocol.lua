-- The plumbing of the tickspec protocol (docs/protocol.md): lines, names, hooks, traces and outcomes.
-- It knows nothing of the library under test, so another adapter can use it as it is.

local json = require("dkjson")

local protocol = {}

-- Names ----------------------------------------------------------------------------------------------

local KINDS = { "token", "world", "entity", "hook", "handle", "machine", "definition", "context", "snapshot" }

-- What the kit has named, as `names.machine[name]` and so on. Reading an unbound name throws.
local names = {}
protocol.names = names

local function forget_names()
  for _, kind in ipairs(KINDS) do
    names[kind] = setmetatable({}, {
      __index = function(_, name)
        error(("no %s is named '%s'"):format(kind, name), 0)
      end,
    })
  end
end

-- By identity, so that the kit notices a library that hands a copy to a hook.
local function name_of(kind, object)
  for name, other in pairs(names[kind]) do
    if rawequal(object, other) then
      return name
    end
  end
end

--- The context of that name, which is made on first use.
function protocol.context(name)
  names.context[name] = rawget(names.context, name) or {}
  return names.context[name]
end

-- Outcomes -------------------------------------------------------------------------------------------

local ops -- The handlers, by op.
local trace -- Of the top-level command that is running.

local function describe(err)
  if type(err) == "table" and (err.code or err.tag) then
    return { code = err.code, expected = err.expected, hint = err.hint, detail = err.detail, tag = err.tag }
  end
  return { message = tostring(err) }
end

local function run(command)
  local handler = ops[command.op]
  if not handler then
    return { unsupported = command.op }
  end
  local ok, value, err = pcall(handler, command)
  if not ok then
    return { thrown = describe(value) }
  elseif value == nil and err ~= nil then
    return { error = describe(err) }
  end
  return { value = value }
end

-- Hooks ----------------------------------------------------------------------------------------------

local function call_hook(hook, entry)
  entry.hook = hook.name
  table.insert(trace, entry)
  local script, returns = hook.script, hook.returns
  if hook.once then
    hook.script, hook.returns = {}, nil
  end
  for _, command in ipairs(script) do
    if command.op == "throw" then
      error({ tag = command.tag })
    end
    table.insert(trace, run(command))
  end
  return returns
end

-- A Lua function cannot tell what it was called as, so a hook has one for each role.
local function new_hook(name)
  local hook = { name = name }
  local function call_with(context, entry)
    entry.context = name_of("context", context)
    return call_hook(hook, entry)
  end
  hook.as = {
    callback = function(world) call_hook(hook, { world = name_of("world", world) }) end,
    enter = function(context, info, from) call_with(context, { time = info.time, from = from }) end,
    update = function(context, dt, info) return call_with(context, { time = info.time, dt = dt }) end,
    exit = function(context, info, to) call_with(context, { time = info.time, to = to }) end,
    guard = function(context, info) return call_with(context, { time = info.time }) == true end,
    listener = function(from, to, context) call_with(context, { from = from, to = to }) end,
  }
  return hook
end

--- The named hook as a "callback", "enter", "update", "exit", "guard" or "listener". Nil for no name.
function protocol.hook(name, role)
  return name and names.hook[name].as[role]
end

-- Transport ------------------------------------------------------------------------------------------

local function common_ops(adapter)
  return {
    hello = function()
      return { protocol = 1, name = adapter.name, version = adapter.version, capabilities = adapter.capabilities }
    end,
    reset = function()
      forget_names()
      if adapter.reset then
        adapter.reset()
      end
    end,
    hook = function(command)
      local hook = rawget(names.hook, command.hook) or new_hook(command.hook)
      hook.script, hook.returns, hook.once = command["do"] or {}, command.returns, command.once
      names.hook[command.hook] = hook
    end,
    release = function(command)
      names.handle[command.handle]()
    end,
  }
end

--- Answers requests until the input ends. `adapter` has `name`, `version`, `capabilities`, `ops` and
--- perhaps `reset`. An op gets its command, and returns a value, returns `nil, error`, or throws.
function protocol.serve(adapter)
  ops = setmetatable(common_ops(adapter), { __index = adapter.ops })
  forget_names()
  for line in io.lines() do
    local request, _, problem = json.decode(line)
    assert(request, problem)
    local outcomes = {}
    for i, command in ipairs(request.commands) do
      trace = {}
      outcomes[i] = run(command)
      outcomes[i].trace = trace
    end
    io.stdout:write(json.encode({ id = request.id, outcomes = outcomes }), "\n")
    io.stdout:flush() -- A pipe is buffered, and the kit waits for this line.
  end
end

return protocol
