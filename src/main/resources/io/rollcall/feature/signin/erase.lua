#!lua flags=allow-oom
-- Clears all of a user's days.
--include feature/signin/years.lua
--include feature/signin/make-ups.lua
local prefix, segment, offset = ARGV[1], ARGV[2], tonumber(ARGV[3])
redis.call('HDEL', make_ups_key(prefix, segment, offset), offset)
for _, year in ipairs(years_of(prefix)) do
  if read_year(prefix, year, segment, offset) then
    local page, at = place_of(prefix, year, segment, offset)
    redis.call('SETRANGE', page, at, NO_DAYS)
  end
end
