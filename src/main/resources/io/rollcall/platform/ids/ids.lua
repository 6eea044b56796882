-- The dictionary of one app in one partition: linear hashing over small Redis hashes.
--
--   ids:count    how many positions were given out, which also fixes the number of buckets
--   ids:N        bucket N: packed id -> position
--   ids:N+       the same for ids over 64 bytes, one of which would unpack a whole listpack
--   ids:back:P   page P of four hash bytes per position, which lead back to the id's bucket
--   ids:anonymous:N   a bit for each position of the dictionary's N-th segment, set for anonymous ids
--
-- The app's home dictionary has the same keys after `home:`. `ids:home` is its state: "sealed", or the lineage of the
-- servers on which it was opened, a blank, and how many ids it takes. See HomeDictionary.java.
--include platform/redis/strings.lua

local SEGMENT_BITS, FIRST_DICTIONARY_SEGMENT, PARTITIONS = 1048064, 1048576, 64
-- A bucket holds twice this just before it splits, and must stay a listpack, which is searched end to end.
local BUCKET_LOAD = 40
local PAGE_IDS = 2032
local FIRST_HOME_SEGMENT, LINEAGE_BYTES = FIRST_DICTIONARY_SEGMENT - PARTITIONS, 12

local id_counts = {}

local function id_count(prefix)
  id_counts[prefix] = id_counts[prefix] or tonumber(redis.call('GET', prefix .. 'ids:count')) or 0
  return id_counts[prefix]
end

local function power_of_two_within(n)
  local _, exponent = math.frexp(n)
  return 2 ^ (exponent - 1)
end

local function bucket_key(prefix, hash, long)
  local buckets = math.floor(id_count(prefix) / BUCKET_LOAD) + 1
  local span = power_of_two_within(buckets)
  local bucket = hash % (2 * span)
  if bucket >= buckets then bucket = bucket - span end
  return string.format(long and '%sids:%d+' or '%sids:%d', prefix, bucket)
end

local function back_page(prefix, position)
  return string.format('%sids:back:%d', prefix, position / PAGE_IDS), position % PAGE_IDS * 4
end

local function hash_at(prefix, position)
  local page, at = back_page(prefix, position)
  local bytes = redis.call('GETRANGE', page, string.format('%d', at), string.format('%d', at + 3))
  return #bytes == 4 and struct.unpack('>I4', bytes) or 0
end

-- The hashes of a bucket's entries. Those lie in the order of their arrival, so one read serves all that share a page.
local function hashes_of(prefix, entries)
  local positions, hashes, first = {}, {}, 1
  for n = 1, #entries / 2 do positions[n] = tonumber(entries[2 * n]) end
  for last, position in ipairs(positions) do
    local following = positions[last + 1]
    if not following or following < position or following >= position - position % PAGE_IDS + PAGE_IDS then
      local page, at = back_page(prefix, positions[first])
      local to = position % PAGE_IDS * 4 + 3
      local bytes = redis.call('GETRANGE', page, string.format('%d', at), string.format('%d', to))
      for n = first, last do hashes[n] = struct.unpack('>I4', bytes, 4 * (positions[n] - positions[first]) + 1) end
      first = last + 1
    end
  end
  return hashes
end

-- The ids of a bucket agree in the low bits of their hashes, so the next bit says which of them move.
local function split_into(prefix, bucket)
  local span = power_of_two_within(bucket)
  for _, suffix in ipairs({ '', '+' }) do
    local source = prefix .. 'ids:' .. (bucket - span) .. suffix
    local entries, moved, names = redis.call('HGETALL', source), {}, {}
    for n, hash in ipairs(hashes_of(prefix, entries)) do
      if hash % (2 * span) >= span then
        local count = #names + 1
        names[count], moved[2 * count - 1], moved[2 * count] = entries[2 * n - 1], entries[2 * n - 1], entries[2 * n]
      end
    end
    if #names > 0 then
      redis.call('HSET', prefix .. 'ids:' .. bucket .. suffix, unpack(moved))
      redis.call('HDEL', source, unpack(names))
    end
  end
end

-- The bucket and field of a token that is not a direct id's.
local function entry_of(prefix, token)
  local packed = string.sub(token, 6)
  return bucket_key(prefix, struct.unpack('>I4', token, 2), #packed > 64), packed
end

local function note_if_anonymous(prefix, packed, position)
  if string.sub(packed, 1, 1) ~= 'a' then return end
  local key, offset = string.format('%sids:anonymous:%d', prefix, position / SEGMENT_BITS), position % SEGMENT_BITS
  reserve(key, redis.call('STRLEN', key), math.floor(offset / 8) + 1)
  redis.call('SETBIT', key, string.format('%d', offset), '1')
end

-- Completes the entries of the newest ids, whose hash bytes are given: all on one page, and with no split among them.
local function settle(prefix, hashes)
  local count, bytes = id_counts[prefix], table.concat(hashes)
  local page, at = back_page(prefix, count - #hashes)
  reserve(page, redis.call('STRLEN', page), at + #bytes)
  redis.call('SETRANGE', page, at, bytes)
  redis.call('SET', prefix .. 'ids:count', string.format('%d', count))
  if count % BUCKET_LOAD == 0 then split_into(prefix, count / BUCKET_LOAD) end
end

-- The positions in a dictionary of tokens[first..last], none of which is a direct id's. Missing ones are given out while
-- it has fewer than `room`, and are -1 after that.
local function assign(prefix, tokens, first, last, room)
  local positions, hashes, was_new = {}, {}, false
  for i = first, last do
    local bucket, packed = entry_of(prefix, tokens[i])
    local next_free = id_counts[prefix]
    local open = next_free < room
    -- New ids come in runs, and so do known ones: trying the likelier command first mostly saves the other.
    local position = not (was_new and open) and (redis.call('HGET', bucket, packed) or not open and -1)
    was_new = not position and redis.call('HSETNX', bucket, packed, string.format('%d', next_free)) == 1
    if was_new then
      note_if_anonymous(prefix, packed, next_free)
      id_counts[prefix], hashes[#hashes + 1] = next_free + 1, string.sub(tokens[i], 2, 5)
      if (next_free + 1) % BUCKET_LOAD == 0 or (next_free + 1) % PAGE_IDS == 0 then
        settle(prefix, hashes)
        hashes = {}
      end
    end
    positions[i - first + 1] = was_new and next_free or tonumber(position or redis.call('HGET', bucket, packed))
  end
  if #hashes > 0 then settle(prefix, hashes) end
  return positions
end

-- How many ids the home dictionary takes, for a caller who has this lineage: none unless it was opened under that.
local function home_room(prefix, lineage)
  local state = redis.call('GET', prefix .. 'ids:home') or ''
  return string.sub(state, 1, LINEAGE_BYTES) == lineage and tonumber(string.sub(state, LINEAGE_BYTES + 2)) or 0
end

-- `assign` for ARGV[first..last]: in a partition's dictionary if `home` is empty, and else in the home dictionary, for
-- a caller whose lineage it is.
local function find_or_assign(prefix, home, first, last)
  if home == '' then return assign(prefix, ARGV, first, last, math.huge) end
  return assign(prefix .. 'home:', ARGV, first, last, home_room(prefix, home))
end

local function segment_and_offset(partition, position)
  return FIRST_DICTIONARY_SEGMENT + math.floor(position / SEGMENT_BITS) * PARTITIONS + partition, position % SEGMENT_BITS
end

-- Fails unless the id is at home or would belong there. The caller then finds out where it does belong.
local function locate_at_home(prefix, partition, lineage, token, create)
  local position = redis.call('HGET', entry_of(prefix .. 'home:', token))
  if position then return FIRST_HOME_SEGMENT + partition, tonumber(position) end
  if not create and redis.call('EXISTS', prefix .. 'ids:home') == 0 then return nil end
  if id_count(prefix .. 'home:') >= home_room(prefix, lineage) then
    error(redis.error_reply('NOTHOME the home dictionary is not open'))
  end
  if create then return FIRST_HOME_SEGMENT + partition, assign(prefix .. 'home:', { token }, 1, 1, math.huge)[1] end
end

-- The segment and offset of a user's token (see Address.java); nil if they have none and `create` is false.
local function locate(prefix, partition, token, create)
  if string.byte(token) == 0 then
    local segment, offset = struct.unpack('>I4I4', token, 2)
    return segment, offset
  elseif string.byte(token) == 2 then
    local lineage = string.sub(token, 2, LINEAGE_BYTES + 1)
    return locate_at_home(prefix, partition, lineage, string.sub(token, LINEAGE_BYTES + 2), create)
  end
  local position = create and assign(prefix, { token }, 1, 1, math.huge)[1] or redis.call('HGET', entry_of(prefix, token))
  if not position then return nil end
  return segment_and_offset(partition, tonumber(position))
end
