-- Lua 5.4 is at its quickest with integers, which LuaJIT does not have.
local collatz = load(([[
  local total = 0
  for start = 1, 1000 do
    local n = start
    while n ~= 1 do
      if n % 2 == 0 then n = n DIVIDED 2 else n = 3 * n + 1 end
      total = total + 1
    end
  end
  return total
]]):gsub("DIVIDED", jit and "/" or "//"), nil)

local function start(objects)
  local o = objects[1]
  return function()
    local total = 0
    for y = -1, 1 - 1 / 32, 1 / 32 do
      for x = -2, 1 - 1 / 32, 1 / 32 do
        local re, im = 0.0, 0.0
        for _ = 1, 50 do
          re, im = re * re - im * im + x, 2.0 * re * im + y
          if re * re + im * im > 4.0 then break end
          total = total + 1
        end
      end
    end
    o.total = o.total + total + collatz()
  end
end

return { new = function(seed) return { seed = seed, total = 0 } end, start = start }
