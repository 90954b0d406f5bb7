local yield = coroutine.yield

local function start(objects)
  local routines, dues, time = {}, {}, 0
  for id, o in ipairs(objects) do
    dues[id] = 0
    routines[id] = coroutine.wrap(function()
      while true do
        o.steps = o.steps + 1
        yield((1 + o.seed % 8) / 64)
        o.looks = o.looks + 2
        yield(2 / 64)
      end
    end)
  end
  return function()
    local now = time + 1 / 64
    time = now
    for id = 1, #routines do
      if dues[id] <= now then dues[id] = now + routines[id]() end
    end
  end
end

return { new = function(seed) return { seed = seed, steps = 0, looks = 0, friend = false } end, start = start }
