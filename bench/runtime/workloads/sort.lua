local function start(objects)
  local o = objects[1]
  return function()
    local items = {}
    for n = 1, 5000 do items[n] = n * n * 7919 % 10007 end
    table.sort(items)
    o.total = o.total + items[2500]
  end
end

return { new = function(seed) return { seed = seed, total = 0 } end, start = start }
