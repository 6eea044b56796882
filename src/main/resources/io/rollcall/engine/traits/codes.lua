#!lua
-- Gives the id of a trait and the code of each of some values, and makes those that are new. What has no room is nil.
-- Each value comes with its digest.
--
--   traits            name -> id
--   trait:ID:values   =VALUE -> its code, and :CODE -> its value
--                     -DIGEST -> the code of a value that an erasure took out, which it gets again if it comes back
--                     count -> how many values there are; last -> the highest code, since none serves two values
local MAX_CODE = 65535
local prefix, name, new_id, max_traits, max_values = unpack(ARGV, 1, 5)
local id = redis.call('HGET', prefix .. 'traits', name)
if not id then
  if redis.call('HLEN', prefix .. 'traits') >= tonumber(max_traits) then return nil end
  id = new_id
  redis.call('HSET', prefix .. 'traits', name, id)
end

local key, reply = prefix .. 'trait:' .. id .. ':values', { id }
for i = 6, #ARGV, 2 do
  local code = redis.call('HGET', key, '=' .. ARGV[i])
  if not code then
    local used = redis.call('HMGET', key, 'count', 'last', '-' .. ARGV[i + 1])
    local count, last, earlier = tonumber(used[1]) or 0, tonumber(used[2]) or 0, tonumber(used[3])
    local free = earlier and redis.call('HEXISTS', key, ':' .. earlier) == 0 and earlier or last + 1
    if count < tonumber(max_values) and free <= MAX_CODE then
      code = free
      redis.call('HSET', key, '=' .. ARGV[i], code, ':' .. code, ARGV[i], 'count', count + 1)
      redis.call('HSET', key, 'last', math.max(last, code))
    end
  end
  reply[#reply + 1] = code
end
return reply
