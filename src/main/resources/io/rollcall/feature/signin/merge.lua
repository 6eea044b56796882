#!lua
-- Adds days to users of one partition. Each takes a token, a year and that year's bitmap.
--include feature/signin/years.lua
--include platform/ids/ids.lua
local prefix, partition = ARGV[1], tonumber(ARGV[2])

local function either(held, added)
  local bytes = {}
  for i = 1, YEAR_BYTES do bytes[i] = bit.bor(string.byte(held, i), string.byte(added, i)) end
  return string.char(unpack(bytes))
end

for i = 3, #ARGV, 3 do
  local segment, offset = locate(prefix, partition, ARGV[i], true)
  local year, added = ARGV[i + 1], ARGV[i + 2]
  local held = read_year(prefix, year, segment, offset)
  local page, at = place_of(prefix, year, segment, offset)
  if not held then make_page(prefix, year, segment, offset, true) end
  redis.call('SETRANGE', page, at, held and held ~= NO_DAYS and either(held, added) or added)
end
