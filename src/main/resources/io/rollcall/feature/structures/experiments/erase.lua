#!lua flags=allow-oom
-- Takes a position out of an experiment's arms, and forgets when it was enrolled.
--include feature/structures/experiments/times.lua
--include engine/bitmap/bits.lua
local prefix, id, segment, offset = unpack(ARGV, 1, 4)
local stem = prefix .. 'experiment:' .. id .. ':'
for i = 5, #ARGV do set_member(prefix, ARGV[i], segment, offset, false) end
if get_time(stem, segment, offset) ~= 0 then
  set_time(stem, segment, offset, 0)
  local page = time_place(stem, segment, offset)
  if redis.call('BITCOUNT', page) == 0 then redis.call('DEL', page) end
end
