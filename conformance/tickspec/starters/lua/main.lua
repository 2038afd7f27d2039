-- Runs adapter.lua. In this folder, run one of:
--   tickspec check --require-all -- lua main.lua
--   tickspec check --require-all --listen tcp://127.0.0.1:0 -- love .

if love then
  -- These lines work in your own game too.
  local connection = require("tickspec").connect(require("adapter"))
  function love.update()
    connection:poll()
  end
else
  local here = arg[0]:match("^.*[/\\]") or "./"
  package.path = here .. "?.lua;" .. here .. "?/init.lua;" .. package.path
  require("tickspec").serve(require("adapter"))
end
