-- A stray is something that was written under a merged position, by an instance that had not heard of the link.
--
--   merged:SEGMENT   the positions of linked ids
--   strays           "SEGMENT DAY OFFSET" -> the write's stamp. The offset "*" stands for any
--
-- The mover sets a position's bit before it looks for its data, so it either finds a write or is told of it here.
local function note_strays(prefix, day, segment, users, stamp)
  local merged = prefix .. 'merged:' .. segment
  if redis.call('EXISTS', merged) == 0 then return end
  local function note(offset)
    redis.call('HSET', prefix .. 'strays', segment .. ' ' .. day .. ' ' .. offset, stamp)
  end
  if users.bitmap then
    local scratch = merged .. '!'
    redis.call('SET', scratch, users.bitmap)
    redis.call('BITOP', 'AND', scratch, scratch, merged)
    if redis.call('BITCOUNT', scratch) > 0 then note('*') end
    return redis.call('DEL', scratch)
  end
  for from = 0, #users.offsets - 1, 1024 do
    local reads, count = {}, math.min(1024, #users.offsets - from)
    for i = 1, count do reads[3 * i - 2], reads[3 * i - 1], reads[3 * i] = 'GET', 'u1', users.offsets[from + i] end
    for i, set in ipairs(redis.call('BITFIELD_RO', merged, unpack(reads))) do
      if set == 1 then note(users.offsets[from + i]) end
    end
  end
end
