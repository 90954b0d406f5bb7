local function start(objects)
  local o = objects[1]
  return function()
    local goods = {
      { name = "rope", price = 3 }, { name = "lamp", price = 8 }, { name = "key", price = 5 }, { name = "map", price = 2 },
    }
    local bag = { rope = 0, lamp = 0, key = 0, map = 0 }
    for n = 1, 10000 do
      local good = goods[n * n % 7 % 4 + 1]
      bag[good.name] = bag[good.name] + good.price
    end
    o.total = o.total + bag.rope + 2 * bag.lamp + 3 * bag.key
  end
end

return { new = function(seed) return { seed = seed, total = 0 } end, start = start }
