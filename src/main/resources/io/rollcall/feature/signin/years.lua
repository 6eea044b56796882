-- The days on which users signed in: a bitmap for each user and year, in which offset 0 is 1 January.
--
--   sign-ins:YEAR:SEGMENT:PAGE   the bitmaps of 22 neighbouring positions, end to end
--   sign-ins:years               the years that have a page in this partition
--   index:sign-ins:YEAR:SEGMENT  the numbers of the pages, as a bitmap
--   index:sign-ins               the years whose pages are all in that index
--include engine/bitmap/bits.lua

-- With Redis's string header, a page fills the allocator's size class of 1,024 bytes.
local YEAR_BYTES, PAGE_USERS = 46, 22
local NO_DAYS = string.rep('\0', YEAR_BYTES)

local years_by_prefix = {}

local function years_of(prefix)
  years_by_prefix[prefix] = years_by_prefix[prefix] or redis.call('SMEMBERS', prefix .. 'sign-ins:years')
  return years_by_prefix[prefix]
end

-- The page that holds a user's year, and the byte at which it starts.
local function place_of(prefix, year, segment, offset)
  local page = prefix .. string.format('sign-ins:%d:%d:%d', year, segment, offset / PAGE_USERS)
  return page, offset % PAGE_USERS * YEAR_BYTES
end

-- A user's bitmap of one year, or nil if its page is missing.
local function read_year(prefix, year, segment, offset)
  local page, at = place_of(prefix, year, segment, offset)
  local days = redis.call('GETRANGE', page, at, at + YEAR_BYTES - 1)
  return days ~= '' and days or nil
end

-- Makes a missing page at its full length, since a string that grows is given slack.
-- `all_index` says that every instance indexes the pages that it makes.
local function make_page(prefix, year, segment, offset, all_index)
  redis.call('SETRANGE', (place_of(prefix, year, segment, offset)), PAGE_USERS * YEAR_BYTES - 1, '\0')
  set_member(prefix, 'index:sign-ins:' .. year, segment, math.floor(offset / PAGE_USERS), true)
  if redis.call('SADD', prefix .. 'sign-ins:years', year) == 1 then
    years_by_prefix[prefix] = nil
    if all_index then redis.call('SADD', prefix .. 'index:sign-ins', year) end
  end
end

-- All of a user's days, as Attendance.java reads them, and whether the page of year `wanted` exists.
local function attendance(prefix, segment, offset, wanted)
  local packed, paged = '', false
  for _, listed in ipairs(years_of(prefix)) do
    local year = tonumber(listed)
    local days = read_year(prefix, year, segment, offset)
    if days then
      paged = paged or year == wanted
      if days ~= NO_DAYS then packed = packed .. struct.pack('>I2', year) .. days end
    end
  end
  return packed, paged
end
