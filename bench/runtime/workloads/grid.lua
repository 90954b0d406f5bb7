local function start(objects)
  local o = objects[1]
  return function()
    local cells = {}
    for n = 1, 10000 do
      cells[n] = (n <= 100 or n > 9900 or n % 100 < 2 or n * n % 11 == 3) and -1 or 0
    end
    local queue, ways, head = { 5050 }, { 1, -1, 100, -100 }, 1
    cells[5050] = 1
    while head <= #queue do
      local at = queue[head]
      for n = 1, #ways do
        local to = at + ways[n]
        if cells[to] == 0 then
          cells[to] = cells[at] + 1
          queue[#queue + 1] = to
        end
      end
      head = head + 1
    end
    o.total = o.total + #queue + cells[queue[#queue]]
  end
end

return { new = function(seed) return { seed = seed, total = 0 } end, start = start }
