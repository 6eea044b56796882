-- See StoreVersion.java.
local VERSION, MARKER = 3, 'Redis_holds_format_%d_which_needs_a_later_Rollcall'

-- Returns the store's version, having raised it if the oldest instance is of this one, or the caller saw it raised
-- before.
-- The app `default` is not stored until it is changed, so where an earlier release ran, it is stored as that had it.
local function mark_version(oldest, catalog, lane, seen, upgraded_default)
  local marker = redis.call('HGET', catalog, '#format')
  local found, was_raised = marker and tonumber(string.match(marker, '%d+')) or 1, tonumber(seen) == VERSION
  if found >= VERSION or (oldest < VERSION and not was_raised) then return found end
  if not was_raised and (marker or redis.call('EXISTS', lane) == 1) then
    redis.call('HSETNX', catalog, 'default', upgraded_default)
  end
  redis.call('HSET', catalog, '#format', string.format(MARKER, VERSION))
  return VERSION
end
