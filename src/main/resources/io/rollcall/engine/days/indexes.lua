#!lua flags=no-writes
-- The index of each segment, given as a prefix and a number. It stops early, so that its cost is bounded.
local MAX_FIELDS = 1024
local indexes, fields = {}, 0
for i = 1, #ARGV, 2 do
  local index = redis.call('HGETALL', ARGV[i] .. 'index:' .. ARGV[i + 1])
  indexes[#indexes + 1], fields = index, fields + #index / 2
  if fields > MAX_FIELDS then break end
end
return indexes
