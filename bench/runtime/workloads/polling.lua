local function new(seed)
  return {
    seed = seed, immunity = 0, food = 0, potions = 0, deaths = 0, score = 0, friend = false,
    hp = 40 + seed % 60, x = seed % 500, speed = seed % 3,
    stamina = seed % 97, hunger = seed % 89, cooldown = seed % 13,
    ammo = seed % 7, level = 1 + seed % 5,
  }
end

local function start(objects)
  return function()
    for i = 1, #objects do
      local o = objects[i]
      if o.cooldown > 0 then o.cooldown = o.cooldown - 1 end
      if o.immunity > 0 then o.immunity = o.immunity - 1 end
      if o.stamina < 100 and o.speed == 0 then o.stamina = o.stamina + 2 end
      if o.speed ~= 0 then o.x = o.x + o.speed; o.stamina = o.stamina - 1 end
      if o.x > 500 then o.speed = -2 end
      if o.x < 0 then o.speed = 3 end
      if o.stamina < 5 then o.speed = 0 end
      if o.stamina > 90 and o.speed == 0 then o.speed = 2 end
      if o.hp > 0 then o.hunger = o.hunger + 1 end
      if o.hunger > 80 and o.food > 0 then o.hunger = o.hunger - 60; o.food = o.food - 1 end
      if o.hunger > 120 then o.hp = o.hp - 1 end
      if o.x > 200 and o.x < 260 and o.immunity == 0 then o.hp = o.hp - 7; o.immunity = 20 end
      if o.hp < 30 and o.potions > 0 then o.hp = o.hp + 25; o.potions = o.potions - 1 end
      if o.hp <= 0 then o.hp = 100; o.deaths = o.deaths + 1; o.hunger = 0; o.potions = 2 end
      if o.cooldown == 0 and o.ammo > 0 then o.ammo = o.ammo - 1; o.cooldown = 12; o.score = o.score + o.level end
      if o.ammo == 0 and o.speed == 0 then o.ammo = 6 end
      if o.score > o.level * 10 then o.level = o.level + 1; o.score = 0 end
      if o.x < 40 or o.x > 460 then o.food = 3 end
      if o.hp < 100 and o.hunger < 30 then o.hp = o.hp + 0.5 end
      if o.level > 9 and o.deaths > 0 then o.level = 1 end
    end
  end
end

return { new = new, start = start }
