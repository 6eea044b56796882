-- An app's links, by packed id (see PackedIds.java). They all lie in the home partition, so that one script can keep
-- the rules between them. XXX is the start of the id's SHA-1.
--
--   links:to:XXX   a linked id -> the link's makers, "|", its user
--   links:of:XXX   a user -> the number of ids that are linked to them (2 bytes), and each with its length (2 bytes)
--   links:queue    the linked ids whose data has yet to be moved
--
-- The makers are empty for a link that stays. For one that only imports made, they are each import's id and a comma,
-- after a "!" once activity from elsewhere has followed the link.
local MAX_LINKS, MAX_MAKERS_BYTES = 500, 256

local function link_bucket(prefix, side, id)
  return prefix .. 'links:' .. side .. ':' .. string.sub(redis.sha1hex(id), 1, 3)
end

-- The user and the makers of an id's link, or nothing.
local function read_link(prefix, id)
  local link = redis.call('HGET', link_bucket(prefix, 'to', id), id)
  if not link then return nil end
  local bar = string.find(link, '|', 1, true)
  return string.sub(link, bar + 1), string.sub(link, 1, bar - 1)
end

local function write_link(prefix, id, user, makers)
  redis.call('HSET', link_bucket(prefix, 'to', id), id, makers .. '|' .. user)
end

local function is_maker(makers, import)
  return string.find(makers, import .. ',', 1, true) ~= nil
end

-- Adds an id to a user's, and to the queue, unless they have all that they may.
local function enlist(prefix, id, user)
  local bucket = link_bucket(prefix, 'of', user)
  local held = redis.call('HGET', bucket, user) or '\0\0'
  local count = struct.unpack('>H', held)
  if count >= MAX_LINKS then return false end
  redis.call('HSET', bucket, user, struct.pack('>H', count + 1) .. string.sub(held, 3) .. struct.pack('>Hc0', #id, id))
  redis.call('RPUSH', prefix .. 'links:queue', id)
  return true
end

local function ids_of(prefix, user)
  local held, ids, at = redis.call('HGET', link_bucket(prefix, 'of', user), user) or '', {}, 3
  while at < #held do ids[#ids + 1], at = struct.unpack('>Hc0', held, at) end
  return ids
end

-- A user whom anything is linked to is never merged away, so no chain of links is longer than one.
local function link(prefix, id, user, import)
  user = read_link(prefix, user) or user
  local held, makers = read_link(prefix, id)
  local maker = import == '' and '' or import .. ','
  if not held then
    local known = id == user or redis.call('HEXISTS', link_bucket(prefix, 'of', id), id) == 1
    if not known and enlist(prefix, id, user) then write_link(prefix, id, user, maker) end
  elseif held == user and makers ~= '' and (import == '' or not is_maker(makers, import)) then
    write_link(prefix, id, user, (import == '' or #makers > MAX_MAKERS_BYTES) and '' or makers .. maker)
  end
end

-- ARGV[first..last] are what Links.appendTo wrote: the set of apps with links, this app, the import or "", and pairs.
local function link_all(prefix, first, last)
  redis.call('SADD', ARGV[first], ARGV[first + 1])
  for i = first + 3, last, 2 do link(prefix, ARGV[i], ARGV[i + 1], ARGV[first + 2]) end
end
