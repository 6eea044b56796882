-- The log of one app's lists. A place in it is a random stamp and the change's number, with a space between them.

-- A change's number is Redis's time in milliseconds, so that one made after Redis lost others still comes after them.
local function next_number(stamps)
  local time = redis.call('TIME')
  local last = tonumber(redis.call('ZRANGE', stamps, -1, -1, 'WITHSCORES')[2] or 0)
  return math.max(last + 1, time[1] * 1000 + math.floor(time[2] / 1000))
end

local function oldest_number(stamps)
  return tonumber(redis.call('ZRANGE', stamps, 0, 0, 'WITHSCORES')[2])
end

local function stamp_and_number(place)
  local stamp, number = string.match(place, '^(%S*) ?(%d*)$')
  return stamp, tonumber(number) or 0
end

-- Whether a copy with a later change than this number has begun a repair.
local function is_outdone(lists, number)
  return number < (tonumber(redis.call('ZSCORE', lists .. ':repairs', 'newest')) or 0)
end

-- Tells the instances that some app's lists have changed, so that idle apps need not be asked one by one.
local function announce(lists, stamp)
  redis.call('SET', string.match(lists, '^[^}]*}:') .. 'lists-changed', stamp)
end
