#!lua flags=no-writes
-- For each segment, given as a prefix and a number: its count in a window, if the window's months in its index are as
-- they were when that was counted. Otherwise their digest, for the caller to store with the new count.
local name, lineage, months = ARGV[1], ARGV[2], {}
for month in string.gmatch(ARGV[3], '%d+') do months[#months + 1] = month end

local counts = {}
for i = 4, #ARGV, 2 do
  local stamps = redis.call('HMGET', ARGV[i] .. 'index:' .. ARGV[i + 1], unpack(months))
  local digest = redis.sha1hex(lineage .. (stamps[1] or '') .. (stamps[2] or '') .. (stamps[3] or ''))
  local state = redis.call('HGET', ARGV[i] .. 'windows:' .. ARGV[i + 1], name) or ''
  counts[#counts + 1] = string.sub(state, -#digest) == digest and tonumber(string.match(state, '%d+')) or digest
end
return counts
