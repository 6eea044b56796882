#!lua flags=allow-oom
-- Takes, renews or gives back a lease. Upkeep stands aside while a request waits for it.
local key, holder, verb, millis = unpack(ARGV)
local current = redis.call('GET', key)
if verb == 'renew' or verb == 'leave' then
  if current ~= holder then return 0 end
  return redis.call('PEXPIRE', key, verb == 'renew' and millis or '0')
end
if verb == 'try' and redis.call('EXISTS', key .. ':wanted', key .. ':held-off') > 0 then return 0 end
if current then
  if verb == 'wait' then redis.call('SET', key .. ':wanted', '', 'PX', '500') end
  return 0
end
redis.call('SET', key, holder, 'PX', millis)
return 1
