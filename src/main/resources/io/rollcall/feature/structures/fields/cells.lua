-- A user's number in a page of a field. Lua's numbers stop at 53 bits, so values come in as decimal strings that only
-- Redis parses, and go out as their bits in hexadecimal.
--include platform/redis/strings.lua
--include feature/structures/dropped.lua

-- The four arguments that Cell.java put in ARGV from `index` on.
local function cell_at(index)
  local id, key, kind, bit = unpack(ARGV, index, index + 3)
  return { id = id, key = key, type = kind, bit = tonumber(bit), bits = tonumber(string.sub(kind, 2)) }
end

local function read(cell)
  local high = cell.bits - 32
  if high <= 0 then
    return string.format('%x', redis.call('BITFIELD_RO', cell.key, 'GET', 'u' .. cell.bits, cell.bit)[1])
  end
  local halves = redis.call('BITFIELD_RO', cell.key, 'GET', 'u' .. high, cell.bit, 'GET', 'u32', cell.bit + high)
  if halves[1] == 0 then return string.format('%x', halves[2]) end
  return string.format('%x%08x', halves[1], halves[2])
end

local function make_room(cell)
  local length = redis.call('STRLEN', cell.key)
  if length == 0 then
    -- Every reader finds an app's segments by this index.
    local prefix, segment = string.match(cell.key, '^(.*)field:[^:]*:(%d+):%d+$')
    redis.call('SADD', prefix .. 'segments', segment)
  end
  reserve(cell.key, length, math.ceil((cell.bit + cell.bits) / 8))
end

local function write(cell, value)
  if value == '0' and read(cell) == '0' then return end
  make_room(cell)
  redis.call('BITFIELD', cell.key, 'SET', cell.type, cell.bit, value)
end
