-- Does for Lua what main.rs does for Prose. A workload gives `new(seed)`, which makes an object, and `start(objects,
-- world)`, which gives the function that runs one tick.
local workload, count, ticks = dofile("workloads/" .. arg[1] .. ".lua"), tonumber(arg[2]), tonumber(arg[3])
local objects, world = {}, {}
for id = 1, count do
  objects[id] = workload.new((id * id * 7919 + id) % 1009, id)
end
for id = 1, count do
  objects[id].friend = objects[id * 7919 % count + 1]
end
local tick = workload.start(objects, world)
for _ = 1, 3 do tick() end
local start = os.clock()
for _ = 1, ticks do tick() end
local seconds, answer = os.clock() - start, 0
objects[count + 1] = world
for _, object in ipairs(objects) do
  for key, value in pairs(object) do
    if type(value) == "number" and key ~= "id" then answer = answer + value end
  end
end
print(string.format("%.9f %.17g", seconds, answer))
