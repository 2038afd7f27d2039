-- Ties an entity's life to an edge of a variant, by a marker component.

local scopes = {}

local MODES = { exit = 0, enter = 1 }

local function component_of(token)
  return "__scopedTo__" .. token.name
end

--- The entity is despawned at the variant's next "enter" or "exit". It may have one scope for each token.
function scopes.despawn_on(world, entity, token, edge, variant)
  world:add_component(entity, component_of(token), { mode = MODES[edge], value = token:index_of(variant) })
end

--- Despawns what is scoped to this edge.
function scopes.despawn_scoped(world, token, edge, variant)
  local mode, value = MODES[edge], token:index_of(variant)
  for entity, marker in world:each(component_of(token)) do
    if marker.mode == mode and marker.value == value then
      world:despawn(entity)
    end
  end
end

--- Removes every scope of the token, and lets the entities live on.
function scopes.forget(world, token)
  world:drop_component(component_of(token))
end

return scopes
