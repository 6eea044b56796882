#!lua flags=no-writes
-- Says what some days of a segment consist of, without moving their bitmaps or large blocks. See SliceHead.java.
-- It stops early, so that its cost is bounded.
--include engine/days/slices.lua
local MAX_ITEMS, MAX_BYTES, SMALL_BYTES = 4096, 262144, 8192
local prefix, segment, with_rows = ARGV[1], ARGV[2], ARGV[3] == '1'

-- The length of some blocks in all. A crowd counts as endless.
local function length_of(fields)
  local bytes = 0
  for _, field in ipairs(fields) do bytes = bytes + (string.match(field, '^[tp][^:]*:(%d+)') or math.huge) end
  return bytes
end

local reply, items, sent = redis.call('HMGET', prefix .. 'index:' .. segment, 'moves', 'expired'), 0, 0
local slice
for i = 4, #ARGV do
  local same_month = slice and string.sub(slice.day, 1, 6) == string.sub(ARGV[i], 1, 6)
  slice = open_slice(prefix, ARGV[i], segment, same_month and slice.month)
  local only, users, fields, blocks = false, false, {}, {}
  if has(slice, IN_REDIS) then
    only = not with_rows and PLAIN or uniform_combination(slice)
    if not only then
      fields = redis.call('HKEYS', slice.events)
      local bytes = length_of(fields)
      -- A command of their own would cost more than passing so few bytes through Lua.
      if bytes > 0 and bytes <= SMALL_BYTES then
        blocks, sent = redis.call('HMGET', slice.events, unpack(fields)), sent + bytes
      end
    else
      users = redis.call('STRLEN', slice.users)
      if users == 0 then
        local members = redis.call('SMEMBERS', slice.users .. '~')
        users, items = table.concat(members, ' '), items + #members
      end
    end
  end
  local base = has(slice, ARCHIVED) and redis.call('HGET', prefix .. 'archived:' .. segment, slice.day)
  reply[#reply + 1] = { slice.flags, slice.stamp, base, only, users, fields, blocks }
  items = items + #fields
  if items > MAX_ITEMS or sent > MAX_BYTES then break end
end
return reply
