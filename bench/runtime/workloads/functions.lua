local function fibonacci(n)
  if n < 2 then return n end
  return fibonacci(n - 1) + fibonacci(n - 2)
end

local function start(objects)
  local o = objects[1]
  return function()
    o.total = o.total + fibonacci(24)
  end
end

return { new = function(seed) return { seed = seed, total = 0 } end, start = start }
