local function start(objects, world)
  local o = objects[1]
  return function()
    local board = world
    board[1] = 0
    for n = 2, 20000 do board[n] = 1 end
    for n = 2, 20000 do
      if board[n] == 1 then
        o.total = o.total + 1
        for multiple = n * n, 20000, n do board[multiple] = 0 end
      end
    end
  end
end

return { new = function(seed) return { seed = seed, total = 0 } end, start = start }
