#!lua flags=allow-oom
-- Moves a definition to another's name, if it is still as the caller read it. The other's keys are still to be removed.
local catalog, name, successor, expected, entry, retired, noun = unpack(ARGV)
if redis.call('HGET', catalog, successor) ~= expected then return 0 end
local replaced = redis.call('HGET', catalog, name)
if replaced then redis.call('SADD', retired, noun .. ':' .. cjson.decode(replaced).id) end
redis.call('HSET', catalog, name, entry)
redis.call('HDEL', catalog, successor)
return 1
