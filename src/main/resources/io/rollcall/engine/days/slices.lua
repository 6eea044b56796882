-- A slice is one segment of one day. A day is a string such as "20261225".
--
--   index:SEGMENT             YYYYMM -> for each day with data, in order: a blank, DD, a letter of flags, a stamp
--                             edition -> a stamp that changes when users are removed
--                             moves -> a stamp that changes when a key stops holding what a reader was told it holds
--                             expired -> the last day that keepDays has deleted
--   day:DAY:SEGMENT           the bitmap of everyone
--   events:DAY:SEGMENT        = -> the combination, while everyone has the same one and so no rows are needed
--                             t... or p... -> a block of rows (see Block.java), in the tail or packed
--                             cCOMBINATION -> marks a crowd
--   events:DAY:SEGMENT:HASH   a crowd's bitmap
--   archived:SEGMENT          DAY -> where it lies in the archive: see ArchivedSlice.java
--
-- Everyone in a slice with no events key has the plain combination.
--include engine/bitmap/bits.lua

local IN_REDIS, LABELLED, ARCHIVED, NAMED_KEPT, UNNAMED_KEPT = 1, 2, 4, 16, 32
local PLAIN, ENTRY_BYTES = 'unnamed', 13

local function open_slice(prefix, day, segment, month)
  local index, place = prefix .. 'index:' .. segment, day .. ':' .. segment
  month = month or redis.call('HGET', index, string.sub(day, 1, 6)) or ''
  local at = string.find(month, ' ' .. string.sub(day, 7), 1, true)
  return {
    prefix = prefix, day = day, segment = segment, index = index, month = month, at = at,
    flags = at and string.byte(month, at + 3) - 48 or 0,
    stamp = at and string.sub(month, at + 4, at + 12) or '',
    users = prefix .. 'day:' .. place,
    events = prefix .. 'events:' .. place,
  }
end

local function has(slice, flag)
  return bit.band(slice.flags, flag) ~= 0
end

-- See engine/query/current.lua.
local function noted_counts(prefix, segment)
  return prefix .. 'windows:counts:' .. segment
end

-- Writes a slice's flags and stamp to the index, or takes it out if neither Redis nor the archive holds anything of it.
local function save_slice(slice)
  local month, at, day = slice.month, slice.at, ' ' .. string.sub(slice.day, 7)
  local after = at and at + ENTRY_BYTES
  if not at then
    at = 1
    while at < #month and string.sub(month, at, at + 2) < day do at = at + ENTRY_BYTES end
    after = at
    note_segment(slice.prefix, slice.segment)
  end
  redis.call('DEL', noted_counts(slice.prefix, slice.segment))
  local entry = has(slice, IN_REDIS + ARCHIVED) and day .. string.char(48 + slice.flags) .. slice.stamp or ''
  month = string.sub(month, 1, at - 1) .. entry .. string.sub(month, after)
  if month == '' then
    redis.call('HDEL', slice.index, string.sub(slice.day, 1, 6))
  else
    redis.call('HSET', slice.index, string.sub(slice.day, 1, 6), month)
  end
end

local function crowd_key(slice, combination)
  return slice.events .. ':' .. string.sub(redis.sha1hex(combination), 1, 20)
end

-- The one combination of everyone whom Redis holds, or false if the slice has rows.
local function uniform_combination(slice)
  return not has(slice, LABELLED) and PLAIN or redis.call('HGET', slice.events, '=')
end
