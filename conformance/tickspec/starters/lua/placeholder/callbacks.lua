-- An ordered list of functions that may be changed while it is being called.

local Callbacks = {}
Callbacks.__index = Callbacks

function Callbacks.new()
  return setmetatable({ entries = {} }, Callbacks)
end

--- Returns a function that removes this registration, and no other.
function Callbacks:add(fn)
  local entry = { fn = fn } -- A box, so that a function added twice has two identities.
  table.insert(self.entries, entry)
  return function()
    for i, other in ipairs(self.entries) do
      if other == entry then
        table.remove(self.entries, i)
        return
      end
    end
  end
end

--- Calls the functions that are registered now, whatever they add or remove.
function Callbacks:call(...)
  local round = {}
  for i, entry in ipairs(self.entries) do
    round[i] = entry
  end
  for _, entry in ipairs(round) do
    entry.fn(...)
  end
end

return Callbacks
