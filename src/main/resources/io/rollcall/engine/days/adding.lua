--include engine/days/slices.lua
--include engine/days/strays.lua

local function varint(number)
  return number < 128 and string.char(number) or string.char(number % 128 + 128) .. varint(math.floor(number / 128))
end

local function block_of_one_row(combination, members)
  local names, row, offsets, gaps = {}, {}, {}, {}
  for name in string.gmatch(combination, '[,@]?[^,@]+') do
    names[#names + 1], row[#row + 1] = varint(#name) .. name, varint(#row)
  end
  for i, member in ipairs(members) do offsets[i] = tonumber(member) end
  table.sort(offsets)
  for i, offset in ipairs(offsets) do gaps[i] = varint(offset - (offsets[i - 1] or 0)) end
  gaps = table.concat(gaps)
  return varint(#names) .. table.concat(names) .. varint(#row) .. table.concat(row) .. varint(#gaps) .. gaps
end

-- Gives the users so far, who all have one combination, a row of their own.
local function end_uniformity(slice, combination, stamp)
  if redis.call('COPY', slice.users, crowd_key(slice, combination)) == 1 then
    redis.call('HSET', slice.events, 'c' .. combination, '')
  else
    local block = block_of_one_row(combination, redis.call('SMEMBERS', slice.users .. '~'))
    redis.call('HSET', slice.events, 't' .. stamp .. 'u:' .. #block, block)
  end
  redis.call('HDEL', slice.events, '=')
  redis.call('HSET', slice.index, 'moves', stamp)
end

-- A slice starts with both flags, and loses each to the first row that is not kept. A block's field says if it has any.
local function note_unkept(slice, only, field)
  local unkept = tonumber(string.sub(field, 2, 2))
  if field == '' then unkept = string.find(only, '@!', 1, true) and 0 or string.sub(only, 1, 2) == 'e=' and 1 or 2 end
  if not slice.at then slice.flags = bit.bor(slice.flags, NAMED_KEPT + UNNAMED_KEPT) end
  slice.flags = bit.band(slice.flags, bit.bnot(unkept * NAMED_KEPT))
end

-- Adds a piece and its users. `only` is its one combination, or empty if it has several. A crowd's `field` is empty.
local function add_piece(slice, only, field, block, users, stamp)
  local uniform = has(slice, IN_REDIS) and uniform_combination(slice)
  if only ~= '' and not has(slice, IN_REDIS) then
    if only ~= PLAIN then
      redis.call('HSET', slice.events, '=', only)
      slice.flags = bit.bor(slice.flags, LABELLED)
    end
  elseif only ~= uniform then
    if uniform then end_uniformity(slice, uniform, stamp) end
    if field == '' then merge_bits(crowd_key(slice, only), users) end
    redis.call('HSET', slice.events, field == '' and 'c' .. only or field, block)
    slice.flags = bit.bor(slice.flags, LABELLED)
  end
  merge_bits(slice.users, users)
  note_unkept(slice, only, field)
  slice.flags, slice.stamp = bit.bor(slice.flags, IN_REDIS), stamp
  save_slice(slice)
end

-- The same for the piece that DayWrites.java put in ARGV, with flags for its slice.
local function add_from_arguments(is_new)
  local prefix, day, segment, stamp, flags, only, field, block = unpack(ARGV, 1, 8)
  local slice = open_slice(prefix, day, segment)
  slice.flags = bit.bor(slice.flags, tonumber(flags))
  local users = payload_from(9)
  add_piece(slice, only, field, block, users, stamp)
  if is_new then note_strays(prefix, day, segment, users, stamp) end
end
