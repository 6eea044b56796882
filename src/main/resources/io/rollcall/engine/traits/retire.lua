#!lua flags=allow-oom
-- Takes a value out of a trait's hash, or puts it back. See codes.lua.
local key, value, code, digest, back = unpack(ARGV)
if redis.call('EXISTS', key) == 0 then return end
if back == '1' then
  redis.call('HSETNX', key, '=' .. value, code)
  redis.call('HINCRBY', key, 'count', redis.call('HSET', key, ':' .. code, value))
elseif redis.call('HDEL', key, ':' .. code) == 1 then
  if redis.call('HGET', key, '=' .. value) == code then redis.call('HDEL', key, '=' .. value) end
  redis.call('HSET', key, '-' .. digest, code)
  redis.call('HINCRBY', key, 'count', -1)
end
