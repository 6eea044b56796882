-- When each user was enrolled: 48 bits in a page of neighbours, as EnrolmentTimes.java reads them. 0 is unknown.
local USERS_A_PAGE = 168

local function time_place(stem, segment, offset)
  return stem .. 'times:' .. segment .. ':' .. math.floor(offset / USERS_A_PAGE), offset % USERS_A_PAGE * 48
end

local function get_time(stem, segment, offset)
  local key, bit = time_place(stem, segment, offset)
  return redis.call('BITFIELD_RO', key, 'GET', 'u48', bit)[1]
end

-- A page is made at its full size, since Redis would double one that grows.
local function set_time(stem, segment, offset, time)
  local key, bit = time_place(stem, segment, offset)
  if redis.call('EXISTS', key) == 0 then redis.call('SETRANGE', key, USERS_A_PAGE * 6 - 1, '\0') end
  redis.call('BITFIELD', key, 'SET', 'u48', bit, time)
end
