-- The event ids of the last week, by which a repeat is known even if it has another time, amount or tags.
--
--   kept:ids:WEEK:SEGMENT   a user's offset -> entries, as IdClaims.java makes them
--
-- An entry is a hash of the name and id (8 bytes), a fingerprint of the event (3), and the day of its arrival (1). Once
-- a field is full, further entries go to 16 fields below it, by their hash, and so on. So no field grows long.
local ENTRY_SIZE, HASH_SIZE, FULL_FIELD, WEEK = 12, 8, 3072, 7

local function ids_key(prefix, segment, today, weeks_ago)
  return prefix .. 'kept:ids:' .. (math.floor(today / WEEK) - weeks_ago) .. ':' .. segment
end

local function field_below(field, hash, depth)
  return field .. ':' .. string.byte(hash, depth) % 16
end

-- Calls `visit` with each user's field, and the indexes of their first entry and their last.
local function each_user(claims, visit)
  local at = 1
  while at < #claims do
    local _, count, first = struct.unpack('>I3I3', claims, at)
    local field = string.sub(claims, at, at + 2)
    at = first + count * ENTRY_SIZE
    visit(field, first, at - ENTRY_SIZE)
  end
end

-- Whether some entries repeat neither each other nor any that is held, as nearly always.
local function are_all_new(entries, held)
  local find, sub, all = string.find, string.sub, entries .. held
  for at = 1, #entries, ENTRY_SIZE do
    if find(all, sub(entries, at, at + HASH_SIZE - 1), at + ENTRY_SIZE, true) then return false end
  end
  return true
end

-- Notes the ids that are new. Returns the places, two bytes each, of the claims whose id another event holds.
local function claim_ids(prefix, segment, today, claims)
  if claims == '' then return '' end
  local key, last_week = ids_key(prefix, segment, today, 0), ids_key(prefix, segment, today, 1)
  local any_last_week = redis.call('EXISTS', last_week) == 1
  local refused, place = {}, 0

  local function open(name)
    local held = redis.call('HGET', key, name) or ''
    local older = any_last_week and redis.call('HGET', last_week, name) or ''
    return { name = name, held = held, all = held .. older, size = #held, was_full = #older >= FULL_FIELD }
  end

  local function holder(field, hash)
    local at = string.find(field.all, hash, 1, true)
    return at and (today - string.byte(field.all, at + ENTRY_SIZE - 1)) % 256 <= WEEK
      and string.sub(field.all, at, at + ENTRY_SIZE - 1)
  end

  each_user(claims, function(user, first, last)
    local top, own = open(user), string.sub(claims, first, last + ENTRY_SIZE - 1)
    if top.size + #own <= FULL_FIELD and not top.was_full and are_all_new(own, top.all) then
      place = place + #own / ENTRY_SIZE
      return redis.call('HSET', key, user, top.held .. own)
    end
    local fields, added = { [user] = top }, {}
    for at = first, last, ENTRY_SIZE do
      local hash, entry = string.sub(claims, at, at + HASH_SIZE - 1), string.sub(claims, at, at + ENTRY_SIZE - 1)
      local field, depth, room = top, 1, top.size < FULL_FIELD and top
      local found = added[hash] or holder(top, hash)
      while not found and depth < HASH_SIZE and (field.size >= FULL_FIELD or field.was_full) do
        depth = depth + 1
        local name = field_below(field.name, hash, depth)
        field = fields[name] or open(name)
        fields[name] = field
        found, room = holder(field, hash), room or field.size < FULL_FIELD and field
      end
      if not found then
        room = room or field
        added[hash], room[#room + 1], room.size = entry, entry, room.size + ENTRY_SIZE
      elseif string.sub(found, 1, -2) ~= string.sub(entry, 1, -2) then
        refused[#refused + 1] = struct.pack('>I2', place)
      end
      place = place + 1
    end
    for name, field in pairs(fields) do
      if #field > 0 then redis.call('HSET', key, name, field.held .. table.concat(field)) end
    end
  end)
  redis.call('EXPIRE', key, (2 * WEEK - today % WEEK) * 86400, 'NX')
  return table.concat(refused)
end

-- Frees some ids. Their entries are blanked, so that a full field still leads to those below it.
local function release_ids(key, claims)
  if redis.call('EXISTS', key) == 0 then return end
  local blank = string.rep('\0', ENTRY_SIZE)
  each_user(claims, function(user, first, last)
    local fields, changed = {}, {}
    for at = first, last, ENTRY_SIZE do
      local hash, name = string.sub(claims, at, at + HASH_SIZE - 1), user
      for depth = 1, HASH_SIZE do
        name = depth == 1 and name or field_below(name, hash, depth)
        local held = fields[name] or redis.call('HGET', key, name) or ''
        local found = string.find(held, hash, 1, true)
        fields[name] = found and string.sub(held, 1, found - 1) .. blank .. string.sub(held, found + ENTRY_SIZE) or held
        changed[name] = changed[name] or found
        if found or #held < FULL_FIELD then break end
      end
    end
    for name in pairs(changed) do
      if #fields[name] < FULL_FIELD and not string.find(fields[name], '%Z') then
        redis.call('HDEL', key, name)
      else
        redis.call('HSET', key, name, fields[name])
      end
    end
  end)
end
