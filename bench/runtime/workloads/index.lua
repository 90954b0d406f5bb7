local function start(objects)
  local o = objects[1]
  o.items = {}
  for n = 1, 20000 do o.items[n] = n end
  return function()
    local items, sum = o.items, 0
    for n = 1, 20000 do sum = sum + items[n] end
    o.total = o.total + sum
  end
end

return { new = function(seed) return { seed = seed, total = 0 } end, start = start }
