-- Two flat queues that are used again and again. Messages are handled as they come, without sorting them by receiver.
local function start(objects)
  local inbox, outbox, sent = {}, {}, 0
  local function tell(from, to, message, value)
    local box, at = outbox, sent
    box[at + 1], box[at + 2], box[at + 3], box[at + 4] = to, message, from, value
    sent = at + 4
  end
  local handlers = {
    hit = function(o, _, value)
      o.hp = o.hp - value
      tell(o, o.friend, "heal", value + 1)
    end,
    heal = function(o, _, value)
      o.hp = o.hp + value
      tell(o, o.friend, "hit", value - 2)
    end,
    trade = function(o, it, value)
      if value > 0 then
        it.gold = it.gold + 1
        tell(o, o.friend, "trade", value)
      end
    end,
  }
  local started = false
  return function()
    local box, count = outbox, sent
    inbox, outbox, sent = box, inbox, 0
    for at = 1, count, 4 do
      handlers[box[at + 1]](box[at], box[at + 2], box[at + 3])
    end
    if not started then
      started = true
      for _, o in ipairs(objects) do
        tell(o, o, "hit", o.seed); tell(o, o, "heal", o.seed); tell(o, o, "trade", 1)
      end
    end
  end
end

return { new = function(seed) return { seed = seed, hp = 0, gold = 0, friend = false } end, start = start }
