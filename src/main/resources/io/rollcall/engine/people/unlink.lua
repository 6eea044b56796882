#!lua flags=allow-oom
-- Takes an import from the makers of some ids' links or, with "", all makers. Returns the ids whose links went with
-- that.
--include engine/people/links.lua
local prefix, import = ARGV[1], ARGV[2]

local function delist(id, user)
  local bucket, left = link_bucket(prefix, 'of', user), {}
  for _, other in ipairs(ids_of(prefix, user)) do
    if other ~= id then left[#left + 1] = struct.pack('>Hc0', #other, other) end
  end
  if #left == 0 then return redis.call('HDEL', bucket, user) end
  redis.call('HSET', bucket, user, struct.pack('>H', #left) .. table.concat(left))
end

local gone = {}
for i = 3, #ARGV do
  local id = ARGV[i]
  local user, makers = read_link(prefix, id)
  if user and (import == '' or is_maker(makers, import)) then
    local from, to = string.find(makers, import .. ',', 1, true)
    local others = import == '' and '' or string.sub(makers, 1, from - 1) .. string.sub(makers, to + 1)
    if string.find(others, ',') then
      write_link(prefix, id, user, others)
    else
      redis.call('HDEL', link_bucket(prefix, 'to', id), id)
      delist(id, user)
      gone[#gone + 1] = id
    end
  end
end
return gone
