-- LÖVE's settings: no window and no sound, so that a check runs anywhere. Turn on what your library needs.

function love.conf(t)
  t.modules.window = false
  t.modules.graphics = false
  t.modules.audio = false
  t.modules.joystick = false
end
