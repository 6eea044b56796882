-- Does some steps and moves an instance's mark, and returns 1 and the positions that each "ids" step found. If the mark
-- or the revision is not the expected one, it does nothing, and returns 0 and both.
-- It has no shebang, so that outside a Cluster it may span partitions.
--
-- Each step is a word, an app's prefix, the number of its other arguments, and those:
--   ids     what `find_or_assign` takes as `home`, and tokens
--   links   what `link_all` takes
--   names   event names and tag values
--   rows    day, segment, the block's one combination or "", its field, the block, the highest offset, offsets
--   kept    day, segment, and what `add_kept` takes
--include platform/app/lane.lua
--include platform/ids/ids.lua
--include engine/model/names.lua
--include engine/days/adding.lua
--include engine/kept/blocks.lua
--include engine/people/links.lua
local lane, instance, mark, revision, stamp, next_mark = unpack(ARGV, 1, 6)
local found_revision, found_mark = read_lane(lane, instance)
if found_mark ~= mark or found_revision ~= revision then return { 0, found_mark, found_revision } end

local reply, at = { 1 }, 7
while at < #ARGV do
  local step, prefix, first = ARGV[at], ARGV[at + 1], at + 3
  local last = at + 2 + ARGV[at + 2]
  if step == 'rows' then
    local day, segment, only, field, block, top = unpack(ARGV, first, first + 5)
    local users = { top = tonumber(top), offsets = { unpack(ARGV, first + 6, last) } }
    add_piece(open_slice(prefix, day, segment), only, field, block, users, stamp)
    note_strays(prefix, day, segment, users, stamp)
  elseif step == 'kept' then
    add_kept(prefix, ARGV[first], ARGV[first + 1], stamp, first + 2)
  elseif step == 'links' then
    link_all(prefix, first, last)
  elseif step == 'ids' then
    reply[#reply + 1] = find_or_assign(prefix, ARGV[first], first + 1, last)
  else
    for i = first, last do add_name(prefix, ARGV[i]) end
  end
  at = last + 1
end
if next_mark ~= mark then redis.call('HSET', lane, instance, next_mark) end
return reply
