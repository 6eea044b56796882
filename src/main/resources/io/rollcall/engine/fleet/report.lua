#!lua flags=allow-oom
-- Notes an instance's state, unless that is empty, and returns Redis's time in milliseconds and the whole roster.
-- Then come the members that the instance knows of. One that is missing, and has not left since it was last heard of,
-- was lost by Redis or started in an outage. It may hold events, so it is put in, as behind.
--
-- The reply goes on with the store's version, and ends with the state of the alarm for lost data.
--include platform/app/version.lua
local roster, id, state, loss = unpack(ARGV, 1, 4)
local time = redis.call('TIME')
local now = string.format('%d', time[1] * 1000 + time[2] / 1000)
if state ~= '' then
  redis.call('HSET', roster, id, now .. ' ' .. state)
  redis.call('ZREM', roster .. ':left', id)
end
for i = 9, #ARGV, 2 do
  local left = redis.call('ZSCORE', roster .. ':left', ARGV[i])
  if not left or (left + 1) * 1000 < tonumber(string.match(ARGV[i + 1], '^%d+')) then
    redis.call('HSETNX', roster, ARGV[i], ARGV[i + 1])
  end
end
-- An instance's version is the fifth word of its entry, which version 1 lacks.
local members, oldest = redis.call('HGETALL', roster), state == '' and 0 or math.huge
for i = 2, #members, 2 do
  oldest = math.min(oldest, tonumber(string.match(members[i], '^%S* %S* %S* %S* (%d+)')) or 1)
end
return { now, members, mark_version(oldest, unpack(ARGV, 5, 8)), redis.call('HMGET', loss, 'clearings', 'since') }
