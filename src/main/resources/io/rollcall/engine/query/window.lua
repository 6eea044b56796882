#!lua
-- Adds days to one segment of a window, and returns its count; -1 if it or the days are no longer as they were read.
--
--   window:NAME:SEGMENT   the union of some days, with a time to live
--   windows:SEGMENT       NAME -> its count, a blank, and the stamps of the days in it: see Windows.java
--
-- Either key may vanish at any time. `source` is the window to start from: this one, a shorter one, or none.
--include engine/bitmap/bits.lua
--include engine/query/combine.lua
local MAX_LIVE, MAX_SEEN_BEFORE = 32, 12
local prefix, segment, edition, moves, name, source, source_state, state, ttl = unpack(ARGV, 1, 9)
local registry, index, last = prefix .. 'windows:' .. segment, prefix .. 'index:' .. segment, 10 + ARGV[10]

local function key_of(window)
  return segment_key(prefix, 'window:' .. window, segment)
end

local function drop(window)
  redis.call('HDEL', registry, window)
  redis.call('UNLINK', key_of(window), key_of(window) .. '~')
end

local function is_seen_before(window)
  return string.find(window, ':18991231-', 1, true) ~= nil
end

-- Each kind has its own room: those of earlier months last for weeks, and would push the live ones out.
local function make_room()
  local soonest, least
  local free = is_seen_before(name) and MAX_SEEN_BEFORE or MAX_LIVE
  for _, window in ipairs(redis.call('HKEYS', registry)) do
    local left = math.max(redis.call('PTTL', key_of(window)), redis.call('PTTL', key_of(window) .. '~'))
    if left < 0 then
      drop(window)
    elseif is_seen_before(window) == is_seen_before(name) then
      free = free - 1
      if window ~= source and (not least or left < least) then soonest, least = window, left end
    end
  end
  if free <= 0 then drop(soonest) end
end

if (redis.call('HGET', index, 'edition') or '') ~= edition or (last > 10 and has_moved(index, moves)) then return -1 end
if source ~= '' and redis.call('HGET', registry, source) ~= source_state then return -1 end
if source ~= '' and redis.call('EXISTS', key_of(source), key_of(source) .. '~') == 0 then
  drop(source)
  return -1
end

local key, keys = key_of(name), { unpack(ARGV, 11, last) }
if source ~= name then
  drop(name)
  make_room()
  if source ~= '' then
    redis.call('COPY', key_of(source), key)
    redis.call('COPY', key_of(source) .. '~', key .. '~')
  end
end
if #keys > 0 then
  if redis.call('EXISTS', key .. '~') == 1 then make_dense(key, 0) end
  if redis.call('EXISTS', key) == 1 then table.insert(keys, 1, key) end
  combine('OR', key, keys)
end
merge_bits(key, payload_from(last + 1))
local count = count_bits(key)
if count == 0 then redis.call('SET', key, '') end
expire_in(key, tonumber(ttl))
expire_in(key .. '~', tonumber(ttl))
redis.call('HSET', registry, name, string.format('%d ', count) .. state)
expire_in(registry, math.max(tonumber(ttl), redis.call('PTTL', registry)))
return count
