local find = string.find

local function start(objects)
  local o = objects[1]
  return function()
    o.round = (o.round or 0) + 2000
    for n = 0, 1999 do
      local label = "Score: " .. (o.round + n) .. " points"
      if find(label, "77", 1, true) then o.total = o.total + #label end
    end
  end
end

return { new = function(seed) return { seed = seed, total = 0 } end, start = start }
