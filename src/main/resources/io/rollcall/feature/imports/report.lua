#!lua flags=allow-oom
-- ARGV: the set of running imports, this one's member in it, the lease, its entry, its state, and fields with values.
-- Notes an import's progress or its end, and tells it what to do.
--include feature/imports/lease.lua
local member, lease, entry, state = unpack(ARGV, 2, 5)

local stored, stop, abandoned = unpack(redis.call('HMGET', entry, 'state', 'stop', 'abandoned'))
local alive = (tonumber(redis.call('ZSCORE', running, member)) or 0) >= now

-- An import is said to have failed only once its rows are out, so that ends even one that was abandoned.
local taken = stored == 'running' and (state == 'failed' or (not abandoned and (alive or state == 'done')))
if taken then
  redis.call('HSET', entry, 'state', state, unpack(ARGV, 6))
end
if taken and state == 'running' then
  redis.call('ZADD', running, now + lease, member)
elseif taken or stored ~= 'running' then
  redis.call('ZREM', running, member)
end
return not taken and 'LOST' or stop and 'STOP' or 'GO_ON'
