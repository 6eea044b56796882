#!lua
-- Gives tokens their positions in a dictionary of a fixed size. Returns 0 if they contradict what it holds.
--include platform/ids/ids.lua

local prefix, count = ARGV[1], ARGV[2]
if (redis.call('SET', prefix .. 'ids:count', count, 'GET') or count) ~= count then return 0 end
for i = 3, #ARGV, 2 do
  local token, position = ARGV[i], tonumber(ARGV[i + 1])
  local bucket, packed = entry_of(prefix, token)
  local held = redis.call('HGET', bucket, packed)
  if not held then
    if hash_at(prefix, position) ~= 0 then return 0 end
    redis.call('HSET', bucket, packed, ARGV[i + 1])
    note_if_anonymous(prefix, packed, position)
    local page, at = back_page(prefix, position)
    reserve(page, redis.call('STRLEN', page), at + 4)
    redis.call('SETRANGE', page, at, string.sub(token, 2, 5))
  elseif held ~= ARGV[i + 1] then
    return 0
  end
end
return 1
