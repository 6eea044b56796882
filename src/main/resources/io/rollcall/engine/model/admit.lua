#!lua
-- Adds names while there is room, by the rule in KnownNames.java, and returns those that the app then has.
--include engine/model/names.lua
local prefix, most, most_in_all, taken = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3]), {}
local all, sizes = prefix .. 'vocabulary', prefix .. 'vocabulary:sizes'
for i = 4, #ARGV do
  local size = tonumber(redis.call('HGET', sizes, group_of(ARGV[i])) or (redis.call('HLEN', sizes) <= most and 0))
  local room = size and size < most and redis.call('SCARD', all) < most_in_all
  if room or string.find(ARGV[i], '^,currency=[A-Z][A-Z][A-Z]$') then add_name(prefix, ARGV[i]) end
  if redis.call('SISMEMBER', all, ARGV[i]) == 1 then taken[#taken + 1] = ARGV[i] end
end
return taken
