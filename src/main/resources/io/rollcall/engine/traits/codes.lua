#!lua
-- Gives the id of a trait and the code of each of some values, and makes those that are new. What has no room is nil.
--
--   traits            name -> id
--   trait:ID:values   =VALUE -> its code, and :CODE -> its value
--                     -DIGEST -> marks a value that was erased with its last user
--                     count -> how many values there are; last -> the highest code, since none is used twice
local MAX_CODE = 65535
local prefix, name, new_id, max_traits, max_values = unpack(ARGV, 1, 5)
local id = redis.call('HGET', prefix .. 'traits', name)
if not id then
  if redis.call('HLEN', prefix .. 'traits') >= tonumber(max_traits) then return nil end
  id = new_id
  redis.call('HSET', prefix .. 'traits', name, id)
end

local key, reply = prefix .. 'trait:' .. id .. ':values', { id }
for i = 6, #ARGV do
  local code = redis.call('HGET', key, '=' .. ARGV[i])
  if not code then
    local used = redis.call('HMGET', key, 'count', 'last')
    local count, last = tonumber(used[1]) or 0, tonumber(used[2]) or 0
    if count < tonumber(max_values) and last < MAX_CODE then
      code = last + 1
      redis.call('HSET', key, '=' .. ARGV[i], code, ':' .. code, ARGV[i], 'count', count + 1, 'last', code)
    end
  end
  reply[#reply + 1] = code
end
return reply
