local function start(objects)
  local o = objects[1]
  return function()
    o.items = {}
    for n = 1, 20000 do
      local items = o.items
      items[#items + 1] = n
    end
    o.total = o.total + #o.items
  end
end

return { new = function(seed) return { seed = seed, total = 0 } end, start = start }
