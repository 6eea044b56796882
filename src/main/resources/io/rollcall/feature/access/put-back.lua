-- Makes the log begin at the place of a copy whose entries have been put back. A copy at that place then follows the
-- log from there, and an older one finds that it is behind.
--include feature/access/log.lua
local stamps = ARGV[1] .. ':stamps'
local stamp, number = stamp_and_number(ARGV[2])

if number > 0 and not is_outdone(ARGV[1], number) then
  redis.call('ZREMRANGEBYSCORE', stamps, '-inf', number)
  redis.call('ZADD', stamps, number, stamp)
  announce(ARGV[1], 'back ' .. stamp)
end
