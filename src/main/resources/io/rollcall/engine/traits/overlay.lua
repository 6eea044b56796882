#!lua
-- Gives many users of a page their codes. The users come as one plane, and the codes as planes end to end.
--include engine/bitmap/bits.lua
--include engine/traits/pages.lua
local key, users, codes, prefix, segment = unpack(ARGV)
local page, scratch = open_page(key), prefix .. 'scratch'
unlist(page)
if page.planes == 0 then
  redis.call('SET', key, codes)
else
  local planes = math.max(page.planes, #codes / PLANE_BYTES)
  redis.call('SET', scratch, string.rep(users, planes))
  redis.call('BITOP', 'OR', key, key, scratch)
  redis.call('BITOP', 'XOR', key, key, scratch)
  redis.call('SET', scratch, codes)
  redis.call('BITOP', 'OR', key, key, scratch)
  redis.call('DEL', scratch)
end
note_segment(prefix, segment)
