#!lua
-- ARGV: the set of running imports, this one's member in it, the lease, the app's list, the id, its start, how
-- long it is listed, and its file's name. Times are in milliseconds.
--include feature/imports/lease.lua
local member, lease, list, id, startedAt, kept, name = unpack(ARGV, 2, 8)
local entry = list .. ':' .. id

redis.call('ZADD', running, now + lease, member)

redis.call('ZREMRANGEBYSCORE', list, '-inf', startedAt - kept)
redis.call('ZADD', list, startedAt, id)
redis.call('HSET', entry, 'state', 'running', 'startedAt', startedAt, 'name', name)
redis.call('PEXPIRE', list, kept)
redis.call('PEXPIRE', entry, kept)
