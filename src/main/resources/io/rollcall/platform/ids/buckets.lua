#!lua flags=no-writes
-- How many positions a partition has given out, the next bucket to read or 0, and the ids and positions of a few buckets.
--include platform/ids/ids.lua

local prefix, first, most = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])
local buckets = math.floor(id_count(prefix) / BUCKET_LOAD) + 1
local reply = { id_count(prefix), first + most < buckets and first + most or 0 }
for bucket = first, math.min(first + most, buckets) - 1 do
  reply[#reply + 1] = redis.call('HGETALL', prefix .. string.format('ids:%d', bucket))
  reply[#reply + 1] = redis.call('HGETALL', prefix .. string.format('ids:%d+', bucket))
end
return reply
