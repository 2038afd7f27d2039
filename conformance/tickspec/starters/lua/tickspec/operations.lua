-- One function for each op of the protocol. It gets the command, `c`, and returns the outcome, or nothing for `{}`.

local json = require("tickspec.json")

local function value(thing)
  return { value = json.copy(thing) }
end

local function state_operations(calls, session)
  local function world(c) return session:look_up("world", c.world) end
  local function token(c) return session:look_up("token", c.state) end
  local function entity(c) return session:look_up("entity", c.entity) end
  local function callback(c) return session:look_up("hook", c.hook).callback end
  local function result(given, err)
    return (not given and err ~= nil) and { error = session:describe(err) } or value(given)
  end

  local ops = {}
  function ops.define(c)
    local listed = c.variants or {}
    session:bind("token", c.state, calls.define(c.state, json.copy(listed)))
    local given, indices = calls.describe(token(c)), {}
    for i, variant in ipairs(listed) do
      indices[i] = given.indices[variant] or false
    end
    return value({ name = given.name, variants = given.variants, default = given.default, indices = indices })
  end
  function ops.app(c)
    local own = c.own_world and calls.world() or nil
    local app = calls.app(own)
    session:bind("handle", c.handle, app.dispose)
    session:bind("world", c.world, own or app.world) -- An app must not get away with ignoring the given world.
  end
  function ops.request(c)
    return { error = result(calls.request(world(c), token(c), c.variant, c.force == true)).error }
  end
  function ops.subscribe(c)
    session:bind("handle", c.handle, calls.subscribe(token(c), c.variant, c.edge, callback(c)))
  end
  function ops.world(c) session:bind("world", c.world, calls.world()) end
  function ops.install(c) session:bind("handle", c.handle, calls.install(world(c))) end
  function ops.current(c) return result(calls.current(world(c), token(c))) end
  function ops.previous(c) return result(calls.previous(world(c), token(c))) end
  function ops.spawn(c) session:bind("entity", c.entity, calls.spawn(world(c))) end
  function ops.despawn(c) calls.despawn(world(c), entity(c)) end
  function ops.alive(c) return value(calls.alive(world(c), entity(c))) end
  function ops.scope(c) calls.scope(world(c), entity(c), token(c), c.variant, c.edge) end
  function ops.frame(c) calls.frame(world(c)) end
  function ops.codes() return value(calls.codes()) end
  function ops.label(c) return value(calls.label(token(c), c.variant, c.edge)) end
  function ops.system(c) calls.system(world(c), c.system, callback(c), c.before or {}, c.after or {}) end
  function ops.pending(c) return value(calls.pending(world(c), token(c))) end
  function ops.marker(c) return value(calls.marker(world(c), entity(c), "__scopedTo__" .. c.state)) end
  function ops.footprint(c) return value(calls.footprint(world(c))) end
  return ops
end

local function fsm_operations(calls, session)
  local function machine(c) return session:look_up("machine", c.machine) end
  local function hook(name, role) return name and session:look_up("hook", name)[role] end
  local function context(c)
    if not session.names.context[c.context] then
      session:bind("context", c.context, { name = c.context })
    end
    return session:look_up("context", c.context)
  end
  local function build(c, definition)
    session:bind("machine", c.machine, calls.build(definition))
    session:bind("definition", c.machine, definition)
  end

  local ops = {}
  function ops.machine(c)
    local definition = { initial = c.initial, states = {}, transitions = {} }
    for _, state in ipairs(c.states or {}) do
      definition.states[state.name] =
        { enter = hook(state.enter, "enter"), update = hook(state.update, "update"), exit = hook(state.exit, "exit") }
    end
    for i, guard in ipairs(c.transitions or {}) do
      definition.transitions[i] = { from = guard.from, to = guard.to, when = hook(guard.when, "guard") }
    end
    build(c, calls.define and calls.define(definition) or definition)
  end
  function ops.snapshot(c)
    session:bind("snapshot", c.snapshot, calls.snapshot(machine(c)))
    return ops.reread(c)
  end
  function ops.reread(c)
    local snapshot = session:look_up("snapshot", c.snapshot)
    return value(calls.snapshot_as_json and calls.snapshot_as_json(snapshot) or snapshot)
  end
  function ops.twin(c) build(c, session:look_up("definition", c.of)) end
  function ops.start(c) calls.start(machine(c), context(c)) end
  function ops.update(c) calls.update(machine(c), context(c), c.dt) end
  function ops.go(c) calls.go(machine(c), context(c), c.to) end
  function ops.read(c) return value(calls.read(machine(c))) end
  function ops.is(c) return value(calls.is(machine(c), c.state)) end
  function ops.listen(c) session:bind("handle", c.handle, calls.listen(machine(c), hook(c.hook, "listener"))) end
  return ops
end

-- The call that an op needs, where its name is not the op's.
local CALL_OF = { machine = "build", twin = "build", reread = "snapshot" }

--- The operations that the session's adapter has calls for, by op.
return function(session)
  local available = {
    reset = function() end,
    hook = function(c) session:set_hook(c) end,
    release = function(c) session:look_up("handle", c.handle)() end,
  }
  for system, calls in pairs(session.calls) do
    for op, operation in pairs((system == "state" and state_operations or fsm_operations)(calls, session)) do
      available[op] = calls[CALL_OF[op] or op] and operation or nil
    end
  end
  return available
end
