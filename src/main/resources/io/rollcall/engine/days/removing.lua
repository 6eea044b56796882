--include engine/days/slices.lua

-- Voids all that was worked out from a slice that has lost users.
local function note_removal(slice, stamp)
  local windows = slice.prefix .. 'windows:' .. slice.segment
  for _, name in ipairs(redis.call('HKEYS', windows)) do
    local first, last = string.match(name, '(%d+)-(%d+)$')
    if not first or (first <= slice.day and slice.day <= last) then
      local key = segment_key(slice.prefix, 'window:' .. name, slice.segment)
      redis.call('UNLINK', key, key .. '~')
      redis.call('HDEL', windows, name)
    end
  end
  redis.call('HSET', slice.index, 'edition', stamp)
  slice.stamp = stamp
end

-- Takes a slice out of Redis, by calling `remove` on each key.
local function release(slice, stamp, remove)
  for _, field in ipairs(redis.call('HKEYS', slice.events)) do
    if string.sub(field, 1, 1) == 'c' then remove(crowd_key(slice, string.sub(field, 2))) end
  end
  remove(slice.events)
  remove(slice.users)
  remove(slice.users .. '~')
  redis.call('HSET', slice.index, 'moves', stamp)
  slice.flags = bit.band(slice.flags, bit.bnot(IN_REDIS + LABELLED))
end

local function unlink(key)
  redis.call('UNLINK', key)
end

local function base_of(slice)
  return redis.call('HGET', slice.prefix .. 'archived:' .. slice.segment, slice.day) or ''
end

-- Litter is a file that may be of no use. It is deleted later, unless its slice names it then.
local function litter_note(slice, base)
  return slice.prefix .. 'archive:litter', slice.segment .. ' ' .. slice.day .. ' ' .. string.match(base, '%S+')
end

-- An empty base is none. The last word of any other is its file's size.
local function set_base(slice, base)
  local old, bases = base_of(slice), slice.prefix .. 'archived:' .. slice.segment
  if old == base then return end
  if old ~= '' then
    local litter, note = litter_note(slice, old)
    redis.call('ZADD', litter, redis.call('TIME')[1], note)
  end
  if base == '' then
    redis.call('HDEL', bases, slice.day)
    slice.flags = bit.band(slice.flags, bit.bnot(ARCHIVED))
  else
    redis.call('HSET', bases, slice.day, base)
    slice.flags = bit.bor(slice.flags, ARCHIVED)
  end
  local growth = (string.match(base, '%d+$') or 0) - (string.match(old, '%d+$') or 0)
  local total = slice.prefix .. 'archive:size'
  if redis.call('INCRBY', total, growth) == 0 then redis.call('DEL', total) end
end
