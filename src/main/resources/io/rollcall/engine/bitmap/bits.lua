-- One segment of a bitmap: a string at `key`, or while it has few members a set of offsets at `key~`.
-- Offsets travel as decimal strings, since Lua is slow to turn numbers into Redis arguments.
--include platform/redis/strings.lua

local SPARSE_MOST = 512 -- Redis's default limit for the compact form of a set of integers.
local SPARSE_ALWAYS = 64
-- A member of a set takes 16 or 32 bits, but a set is so much slower to read that a somewhat larger bitmap is better.
local BITS_A_MEMBER = 128

local function segment_key(prefix, bitmap, segment)
  return prefix .. bitmap .. ':' .. segment
end

local function highest(offsets, top)
  for _, offset in ipairs(offsets) do top = math.max(top, offset) end
  return top
end

-- Kept from one call to the next, since growing a table takes longer than filling it.
local bitfield_arguments = {}

-- Sets or clears bits of a string that is long enough, and returns the offsets that changed.
local function put_dense(key, offsets, bit)
  local before = 1 - bit
  if #offsets == 1 then
    return redis.call('SETBIT', key, offsets[1], bit) == before and offsets or {}
  end
  local changed, count = {}, 0
  for from = 1, #offsets, 1024 do
    local arguments, n = bitfield_arguments, 0
    for i = from, math.min(#offsets, from + 1023) do
      arguments[n + 1], arguments[n + 2], arguments[n + 3], arguments[n + 4] = 'SET', 'u1', offsets[i], bit
      n = n + 4
    end
    local old = redis.call('BITFIELD', key, unpack(arguments, 1, n))
    for i = 1, #old do
      if old[i] == before then
        count = count + 1
        changed[count] = offsets[from + i - 1]
      end
    end
  end
  return changed
end

-- Moves the members of the set, if there is one, into a string that reaches offset `top`.
local function make_dense(key, top)
  local members, ttl = redis.call('SMEMBERS', key .. '~'), redis.call('PTTL', key .. '~')
  reserve(key, redis.call('STRLEN', key), math.floor(highest(members, top) / 8) + 1)
  if #members > 0 then
    put_dense(key, members, '1')
    redis.call('DEL', key .. '~')
    expire_in(key, ttl)
  end
end

local function stays_sparse(key, members, top)
  if members > SPARSE_MOST then return false end
  return members <= SPARSE_ALWAYS or top > members * BITS_A_MEMBER
    or highest(redis.call('SMEMBERS', key .. '~'), top) > members * BITS_A_MEMBER
end

-- The offsets that the set lacks, each once.
local function unlisted(key, offsets)
  local listed, seen, fresh = redis.call('SMISMEMBER', key .. '~', unpack(offsets)), {}, {}
  for i, offset in ipairs(offsets) do
    if listed[i] == 0 and not seen[offset] then seen[offset], fresh[#fresh + 1] = true, offset end
  end
  return fresh
end

-- Adds offsets, of which `top` is the highest. Returns those that are new, and whether the segment was empty.
local function add_bits(key, offsets, top)
  local length, was_empty = redis.call('STRLEN', key), false
  if length == 0 then
    local held = redis.call('SCARD', key .. '~')
    was_empty = held == 0
    -- Repeats must not turn a small set into a bitmap for good.
    if #offsets > 1 then offsets = unlisted(key, offsets) end
    if stays_sparse(key, held + #offsets, top) then
      local fresh = {}
      for _, offset in ipairs(offsets) do
        if redis.call('SADD', key .. '~', offset) == 1 then fresh[#fresh + 1] = offset end
      end
      return fresh, was_empty
    end
    make_dense(key, top)
  elseif top >= length * 8 then
    reserve(key, length, math.floor(top / 8) + 1)
  end
  return put_dense(key, offsets, '1'), was_empty
end

-- Removes offsets, and returns how many were there.
local function remove_bits(key, offsets)
  local length = redis.call('STRLEN', key)
  if length == 0 then return redis.call('SREM', key .. '~', unpack(offsets)) end
  local within = {}
  for _, offset in ipairs(offsets) do
    if tonumber(offset) < length * 8 then within[#within + 1] = offset end
  end
  return #put_dense(key, within, '0')
end

local function has_bit(key, offset)
  return redis.call('GETBIT', key, offset) == 1 or redis.call('SISMEMBER', key .. '~', offset) == 1
end

local function count_bits(key)
  return redis.call('BITCOUNT', key) + redis.call('SCARD', key .. '~')
end

-- The members that Payload.java put in ARGV from `index` on: a whole bitmap, or offsets.
local function payload_from(index)
  if ARGV[index] == 'bitmap' then return { bitmap = ARGV[index + 1] } end
  return { top = tonumber(ARGV[index]), offsets = { unpack(ARGV, index + 1) } }
end

-- Runs `operation` on a dense key and a scratch key that holds a bitmap. BITOP would clear the time to live.
local function with_bitmap(key, bitmap, operation)
  if redis.call('STRLEN', key) == 0 then make_dense(key, 0) end
  local scratch, ttl = key .. '!', redis.call('PTTL', key)
  redis.call('SET', scratch, bitmap)
  operation(scratch)
  redis.call('DEL', scratch)
  expire_in(key, ttl)
end

local function merge_bits(key, payload)
  if payload.offsets then
    if #payload.offsets > 0 then add_bits(key, payload.offsets, payload.top) end
  elseif redis.call('EXISTS', key, key .. '~') == 0 then
    redis.call('SET', key, payload.bitmap)
  else
    with_bitmap(key, payload.bitmap, function(scratch) redis.call('BITOP', 'OR', key, key, scratch) end)
  end
end

local function subtract_bits(key, payload)
  if payload.offsets then
    remove_bits(key, payload.offsets)
  elseif redis.call('EXISTS', key, key .. '~') > 0 then
    with_bitmap(key, payload.bitmap, function(scratch)
      redis.call('BITOP', 'OR', key, key, scratch)
      redis.call('BITOP', 'XOR', key, key, scratch)
    end)
  end
end

-- Every reader finds an app's segments by this index.
local function note_segment(prefix, segment)
  redis.call('SADD', prefix .. 'segments', segment)
end

-- Adds one user to a bitmap or removes them, and says whether that changed it.
local function set_member(prefix, bitmap, segment, offset, member)
  local key = segment_key(prefix, bitmap, segment)
  if not member then return remove_bits(key, { offset }) == 1 end
  local fresh, was_empty = add_bits(key, { offset }, tonumber(offset))
  if was_empty then note_segment(prefix, segment) end
  return #fresh == 1
end
