#!lua flags=allow-oom
-- The steps by which a new run takes the place of some blocks of a slice. Readers see the old blocks or the new, never
-- both.
--   begin   drops the runs that were left unfinished, and hides the new one
--   upload  notes a file as litter, which it is until the run is shown
--   add     fields and their blocks
--   end     shows the run, and drops the old blocks. Returns 0, and does nothing, if anything has gone meanwhile
--include engine/kept/blocks.lua
local prefix, day, segment, stamp, step, run = unpack(ARGV, 1, 6)
local slice, litter = open_kept(prefix, day, segment), prefix .. 'archive:litter'

local function drop_block(field)
  redis.call('UNLINK', block_key(slice, field))
  redis.call('HDEL', slice.key, field)
end

-- The size of an archived block, and its file's note in the litter.
local function archived(field)
  local bytes, file = string.match(field, ':(%d+):%a*:([%w.]+)/%d+:%d+$')
  return tonumber(bytes), file and segment .. ' ' .. day .. ' ' .. file
end

local function begin()
  local fields, unfinished = redis.call('HKEYS', slice.key), {}
  for _, field in ipairs(fields) do
    if string.sub(field, 1, 1) == '~' then
      unfinished[string.sub(field, 2)] = true
      redis.call('HDEL', slice.key, field)
    end
  end
  for _, field in ipairs(next(unfinished) and fields or {}) do
    if unfinished[string.match(field, '^%w*')] then drop_block(field) end
  end
  redis.call('HSET', slice.key, '~' .. run, '')
end

local function finish(expected, changed, lost, unsettled, first_old)
  local old, new, found, others, in_redis, growth = {}, {}, 0, 0, false, 0
  for i = first_old, #ARGV do old[ARGV[i]] = true end
  for _, field in ipairs(redis.call('HKEYS', slice.key)) do
    if old[field] then
      found = found + 1
    elseif string.sub(field, 1, 1) ~= '~' then
      local _, note = archived(field)
      in_redis = in_redis or not note
      if string.match(field, '^%w+') ~= run then
        others = others + 1
      elseif not note or (redis.call('ZSCORE', litter, note) or '0') ~= '0' then
        new[#new + 1] = field
      end
    end
  end
  if found ~= #ARGV - first_old + 1 or #new ~= expected then return 0 end

  for _, field in ipairs(new) do
    local bytes, note = archived(field)
    if note then
      growth = growth + bytes
      redis.call('ZREM', litter, note)
    end
  end
  for field in pairs(old) do
    local bytes, note = archived(field)
    if note then
      growth = growth - bytes
      redis.call('ZADD', litter, redis.call('TIME')[1], note)
    end
    drop_block(field)
  end
  redis.call('HDEL', slice.key, '~' .. run)
  local size = prefix .. 'archive:size'
  if growth ~= 0 and redis.call('INCRBY', size, growth) == 0 then redis.call('DEL', size) end
  if lost then redis.call('HSET', slice.index, 'x' .. day, '') end

  if #new + others == 0 then
    redis.call('HDEL', slice.index, day)
  else
    if changed then slice.stamp = stamp end
    if others == 0 then slice.unsettled = unsettled end
    save_kept(slice, in_redis)
  end
  return 1
end

if step == 'begin' then
  begin()
elseif redis.call('HEXISTS', slice.key, '~' .. run) == 0 then
  return 0
elseif step == 'upload' then
  redis.call('ZADD', litter, redis.call('TIME')[1], segment .. ' ' .. day .. ' ' .. ARGV[7])
elseif step == 'add' then
  for i = 7, #ARGV, 2 do put_block(slice, ARGV[i], ARGV[i + 1]) end
else
  return finish(tonumber(ARGV[7]), ARGV[8] ~= 'SAME', ARGV[8] == 'LOST', tonumber(ARGV[9]), 10)
end
return 1
