#!lua flags=allow-oom
-- ARGV: the set of running imports, a member of it, the lease, and that import's entry.
-- Takes over an import whose instance is silent. Gives 1 if the caller is to take its rows out.
--include feature/imports/lease.lua
local member, lease, entry = unpack(ARGV, 2, 4)

local expires = tonumber(redis.call('ZSCORE', running, member))
if not expires or expires >= now then
  return 0
end
-- An entry of storage version 2 has no name, and its sender was told that its rows would stay.
local state, name = unpack(redis.call('HMGET', entry, 'state', 'name'))
if state ~= 'running' or not name then
  redis.call('ZREM', running, member)
  return 0
end
redis.call('HSET', entry, 'abandoned', 1)
redis.call('ZADD', running, now + lease, member)
return 1
