-- The days that users made up, and when they did.
--
--   sign-ins:made-up:SEGMENT:GROUP   offset -> for each make-up: its year and day of the year, and the month in which
--                                    it was made (YYYYMM), in 2, 2 and 4 bytes

local GROUP_USERS, MAKE_UP, MAKE_UP_BYTES = 64, '>I2I2I4', 8

local function make_ups_key(prefix, segment, offset)
  return prefix .. string.format('sign-ins:made-up:%d:%d', segment, offset / GROUP_USERS)
end

-- As MakeUps.java reads them.
local function make_ups_of(prefix, segment, offset)
  return redis.call('HGET', make_ups_key(prefix, segment, offset), offset) or ''
end

local function made_in(make_ups, month)
  local count = 0
  for at = 1, #make_ups, MAKE_UP_BYTES do
    if select(3, struct.unpack(MAKE_UP, make_ups, at)) == month then count = count + 1 end
  end
  return count
end

local function add_make_up(prefix, segment, offset, year, day_of_year, month)
  local make_ups = make_ups_of(prefix, segment, offset) .. struct.pack(MAKE_UP, year, day_of_year, month)
  redis.call('HSET', make_ups_key(prefix, segment, offset), offset, make_ups)
end

local function remove_make_up(prefix, segment, offset, year, day_of_year)
  local day = struct.pack('>I2I2', year, day_of_year)
  local left = string.gsub(make_ups_of(prefix, segment, offset), '(....)....', function(made_up)
    return made_up == day and ''
  end)
  if left == '' then
    redis.call('HDEL', make_ups_key(prefix, segment, offset), offset)
  else
    redis.call('HSET', make_ups_key(prefix, segment, offset), offset, left)
  end
end
