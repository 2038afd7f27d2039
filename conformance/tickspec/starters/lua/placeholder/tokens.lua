-- State tokens and their callbacks, which all worlds share.

local Callbacks = require("placeholder.callbacks")
local errors = require("placeholder.errors")

local tokens = {}

local Token = {}
Token.__index = Token

local defined = {}

--- The first variant is the default.
function tokens.define(name, variants)
  for _, token in ipairs(defined) do
    if token.name == name then
      error(errors.already_defined(name))
    end
  end
  if #variants == 0 then
    error(errors.default_required(name))
  end
  local token = { name = name, default = variants[1], variants = {}, indices = {}, callbacks = {} }
  for i, variant in ipairs(variants) do
    if token.indices[variant] then
      error(errors.default_required(name))
    end
    token.variants[i] = variant
    token.indices[variant] = i - 1 -- The specification counts from 0.
    token.callbacks[variant] = { enter = Callbacks.new(), exit = Callbacks.new() }
  end
  table.insert(defined, setmetatable(token, Token))
  return token
end

--- Iterates in the order of definition, and reaches tokens that are defined during the loop.
function tokens.each()
  return ipairs(defined)
end

--- Throws where the token lacks the variant.
function Token:index_of(variant)
  return self.indices[variant] or error(errors.invalid_variant(self, variant))
end

--- `edge` is "enter" or "exit", and `callback` gets the world. Returns the function that removes it.
function Token:on(edge, variant, callback)
  self:index_of(variant)
  return self.callbacks[variant][edge]:add(callback)
end

--- Unique to the token, variant and edge: only the last part is free text, so none can run into another.
function Token:label(edge, variant)
  return edge .. ":" .. self:index_of(variant) .. ":" .. self.name
end

return tokens
