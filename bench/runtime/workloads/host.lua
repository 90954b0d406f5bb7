local library = os.getenv("HOSTS") .. (jit and "/luajit.so" or "/lua5.4.so")
local host = assert(package.loadlib(library, "open_host"))()
if jit and jit.status() then
  local ffi = require("ffi")
  ffi.cdef("double x_of(int), y_of(int), distance(int, int); void push(int, double, double);")
  host = ffi.load(library, true)
end
local x_of, y_of, push, distance = host.x_of, host.y_of, host.push, host.distance

local function start(objects)
  return function()
    for id = 1, #objects do
      local o = objects[id]
      push(id, o.seed / 256, 1)
      if x_of(id) > 100 then push(id, -100, 0); o.laps = o.laps + 1 end
      if y_of(id) > x_of(id) + 50 then push(id, 0, -75) end
    end
    -- A pass of its own, since it looks at where the others have got to.
    for id = 1, #objects do
      local o = objects[id]
      if distance(id, o.friend.id) < 40 then o.met = o.met + 1 end
    end
  end
end

return { new = function(seed, id) return { id = id, seed = seed, laps = 0, met = 0, friend = false } end, start = start, host = host }
