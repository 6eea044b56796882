#!lua flags=allow-oom
-- For each segment, given as a prefix and a number: its count in a live window, or nil if the caller must read its
-- days. It stops early, so that its cost is bounded.
--
-- Counts are noted in a key that any change to the segment's days deletes, so one MGET serves all segments that have
-- not changed. Where only today has, the window of everyone is brought up to date here.
--include engine/days/slices.lua
local MAX_UPDATES, DAY_ENTRY_BYTES, NOTE_MILLIS, FIRST_SEGMENT = 8, 18, 300000, 9
local name, masters, first_day, last_day, today, of_everyone, may_note = unpack(ARGV, 1, 7)

local months, label = {}, ' ' .. masters .. name .. '='
for month in string.gmatch(ARGV[8], '%d+') do months[#months + 1] = month end

-- The window's days other than today, and today, as SegmentDays.java has them.
local function entries_of(stored)
  local others, todays = {}, ''
  for n, month in ipairs(months) do
    for day, rest in string.gmatch(stored[n] or '', ' (%d%d)(%S+)') do
      day = month .. day
      if day == today then
        todays = day .. rest
      elseif day >= first_day and day <= last_day then
        others[#others + 1] = day .. rest
      end
    end
  end
  return table.concat(others), todays
end

local function add_today(prefix, segment)
  local key, slice = segment_key(prefix, 'window:' .. name, segment), open_slice(prefix, today, segment)
  local ttl = redis.call('PTTL', key)
  if of_everyone ~= '1' or ttl < 0 or has(slice, ARCHIVED) then return nil end
  if redis.call('EXISTS', slice.users) == 1 then
    redis.call('BITOP', 'OR', key, key, slice.users)
    expire_in(key, ttl)
  else
    local members = redis.call('SMEMBERS', slice.users .. '~')
    merge_bits(key, { offsets = members, top = highest(members, 0) })
  end
  return count_bits(key)
end

local function update(prefix, segment)
  local registry = prefix .. 'windows:' .. segment
  local count, its_masters, held = string.match(redis.call('HGET', registry, name) or '', '^(%d+) (%S*) (%S*)$')
  if its_masters ~= masters then return false end
  local others, todays = entries_of(redis.call('HMGET', prefix .. 'index:' .. segment, unpack(months)))
  if held ~= others .. todays then
    local without_today = string.sub(held, -DAY_ENTRY_BYTES, #today - DAY_ENTRY_BYTES - 1) == today
      and string.sub(held, 1, -DAY_ENTRY_BYTES - 1) or held
    count = todays ~= '' and without_today == others and add_today(prefix, segment)
    if not count then return false end
    redis.call('HSET', registry, name, string.format('%d ', count) .. masters .. ' ' .. others .. todays)
  end
  return tonumber(count)
end

local keys = {}
for i = FIRST_SEGMENT, #ARGV, 2 do keys[#keys + 1] = noted_counts(ARGV[i], ARGV[i + 1]) end

local counts, updates = {}, 0
for n, notes in ipairs(redis.call('MGET', unpack(keys))) do
  local _, label_end = string.find(notes or '', label, 1, true)
  if label_end then
    counts[n] = tonumber(string.match(notes, '%d+', label_end))
  else
    local at = FIRST_SEGMENT + 2 * (n - 1)
    counts[n] = update(ARGV[at], ARGV[at + 1])
    if counts[n] and may_note == '1' then
      redis.call('APPEND', keys[n], label .. string.format('%d', counts[n]))
      redis.call('PEXPIRE', keys[n], NOTE_MILLIS, 'NX')
    end
    updates = updates + (counts[n] and 1 or 0)
    if updates == MAX_UPDATES then break end
  end
end
return counts
