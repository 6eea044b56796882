#!lua flags=allow-oom
-- Clears one day of a user. Answers a byte that is 1 if the day was set, and then all the days that are left.
--include feature/signin/years.lua
--include feature/signin/make-ups.lua
--include platform/ids/ids.lua
local prefix, partition, token, year, day_of_year = unpack(ARGV)
local segment, offset = locate(prefix, tonumber(partition), token, false)
if not segment then return '\0' end
local was_set = 0
if read_year(prefix, year, segment, offset) then
  local page, at = place_of(prefix, year, segment, offset)
  was_set = redis.call('SETBIT', page, at * 8 + day_of_year - 1, '0')
  remove_make_up(prefix, segment, offset, tonumber(year), tonumber(day_of_year))
end
return string.char(was_set) .. attendance(prefix, segment, offset)
