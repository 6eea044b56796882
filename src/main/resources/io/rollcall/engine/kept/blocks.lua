-- The kept events of a slice.
--
--   kept:segments                those that have had any, in this partition
--   kept:index:SEGMENT           DAY -> a stamp, "r" if Redis holds a block or else "a", and the day of arrival of the
--                                       oldest copy that is not settled, or 0
--                                xDAY or xDAY@IMPORT -> marks that events were dropped, or a guest's not kept
--   kept:DAY:SEGMENT             a block's field (see StoredBlock.java) -> the block, unless it lies elsewhere
--                                ~RUN -> hides a run that is being written
--   kept:DAY:SEGMENT:RUN:NUMBER  a large block
--include engine/days/strays.lua
--include engine/kept/ids.lua
local function open_kept(prefix, day, segment)
  local index = prefix .. 'kept:index:' .. segment
  local stamp, unsettled = string.match(redis.call('HGET', index, day) or '', '^(.........).(%d+)$')
  return {
    prefix = prefix, day = day, segment = segment, index = index, key = prefix .. 'kept:' .. day .. ':' .. segment,
    stamp = stamp, unsettled = tonumber(unsettled or 0),
  }
end

local function save_kept(slice, in_redis)
  redis.call('HSET', slice.index, slice.day, slice.stamp .. (in_redis and 'r' or 'a') .. slice.unsettled)
end

local function note_unsettled(slice, day)
  if day > 0 and (slice.unsettled == 0 or day < slice.unsettled) then slice.unsettled = day end
end

local function block_key(slice, field)
  return slice.key .. ':' .. string.match(field, '^%w+:%d+')
end

local function put_block(slice, field, block)
  if string.find(field, ':k:%d+$') then
    redis.call('SET', block_key(slice, field), block)
    block = ''
  end
  redis.call('HSET', slice.key, field, block)
end

-- Adds what KeptWrite.java put in ARGV from an index on: a block or, if that is empty, a mark of loss.
local function add_kept(prefix, day, segment, stamp, first)
  local field, block, unsettled, today, claims, users = unpack(ARGV, first, first + 5)
  local slice = open_kept(prefix, day, segment)
  if not slice.stamp then redis.call('SADD', prefix .. 'kept:segments', segment) end
  if block == '' then return redis.call('HSET', slice.index, field, '') end
  local refused = claim_ids(prefix, segment, tonumber(today), claims)
  put_block(slice, field .. #refused, block .. refused)
  slice.stamp = stamp
  note_unsettled(slice, tonumber(unsettled))
  save_kept(slice, true)
  if redis.call('EXISTS', prefix .. 'merged:' .. segment) == 1 then
    local offsets = {}
    for at = 1, #users, 3 do offsets[#offsets + 1] = struct.unpack('>I3', users, at) end
    note_strays(prefix, day, segment, { offsets = offsets }, stamp)
  end
end
