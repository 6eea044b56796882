#!lua flags=allow-oom
-- For each segment, given as a prefix and a number: its count in a live window, or nil if the caller must read its
-- days.
-- It stops early, so that its cost is bounded.
--
-- Beside a window, windows:SEGMENT notes its count and the months of the index for which that holds. So a segment that
-- has not changed costs two small reads. Where only today has, the window of everyone is brought up to date here.
-- window.lua takes the notes for dead windows, and so drops them whenever it makes one.
--include engine/days/slices.lua
local MAX_UPDATES, DAY_ENTRY_BYTES = 8, 18
local name, masters, first_day, last_day, today, of_everyone = unpack(ARGV, 1, 6)
local months, notes = {}, { masters .. name }
for month in string.gmatch(ARGV[7], '%d+') do
  months[#months + 1], notes[#notes + 1] = month, masters .. name .. month
end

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

local function update(prefix, segment, registry, stored)
  local count, its_masters, held = string.match(redis.call('HGET', registry, name) or '', '^(%d+) (%S*) (%S*)$')
  if its_masters ~= masters then return false end
  local others, todays = entries_of(stored)
  if held ~= others .. todays then
    local without_today = string.sub(held, -DAY_ENTRY_BYTES, #today - DAY_ENTRY_BYTES - 1) == today
      and string.sub(held, 1, -DAY_ENTRY_BYTES - 1) or held
    count = todays ~= '' and without_today == others and add_today(prefix, segment)
    if not count then return false end
  end
  local fields = { name, string.format('%d ', count) .. masters .. ' ' .. others .. todays, notes[1], count }
  for n = 1, #months do fields[2 * n + 3], fields[2 * n + 4] = notes[n + 1], stored[n] or '' end
  redis.call('HSET', registry, unpack(fields))
  return tonumber(count)
end

local counts, updates = {}, 0
for i = 8, #ARGV, 2 do
  local prefix, segment = ARGV[i], ARGV[i + 1]
  local registry = prefix .. 'windows:' .. segment
  local stored = redis.call('HMGET', prefix .. 'index:' .. segment, unpack(months))
  local noted = redis.call('HMGET', registry, unpack(notes))
  local count = noted[1] and tonumber(noted[1])
  for n = 1, #months do count = (stored[n] or '') == noted[n + 1] and count end
  if not count then
    count = update(prefix, segment, registry, stored)
    updates = updates + (count and 1 or 0)
  end
  counts[#counts + 1] = count
  if updates == MAX_UPDATES then break end
end
return counts
