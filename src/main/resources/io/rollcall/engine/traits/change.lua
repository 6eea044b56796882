#!lua
-- Makes some changes to a page in their order. Each is an offset in the segment, a code, whether it is only for a user
-- who has none, and the time at which it was taken.
--
--   trait:ID:SEGMENT:changed   offset -> the time of its last change, while some instance may hold an older one
--
-- `changed` is that key, or '' where no change is ever held. A held change gives way to a later one.
-- One that was only for a user who had none has a "!" after its offset, and stands in the way of removals alone.
--include engine/bitmap/bits.lua
--include engine/traits/pages.lua
local key, prefix, segment, changed, held, forget_before = unpack(ARGV, 1, 6)
local page = open_page(key)

local function is_before(at, change)
  return at < (tonumber(redis.call('ZSCORE', changed, change)) or 0)
end

for i = 7, #ARGV, 4 do
  local user, code, once, at = ARGV[i], tonumber(ARGV[i + 1]), ARGV[i + 2] == '1', tonumber(ARGV[i + 3])
  local offset = user % (PLANE_BYTES * 8)
  local stale = held == '1' and (is_before(at, user) or (code == 0 and is_before(at, user .. '!')))
  if not stale and not (once and code_at(page, offset) > 0) then
    put_code(page, offset, code)
    if changed ~= '' then redis.call('ZADD', changed, 'GT', at, once and user .. '!' or user) end
  end
end
if changed ~= '' then redis.call('ZREMRANGEBYSCORE', changed, '-inf', forget_before) end
save_page(page)
note_segment(prefix, segment)
