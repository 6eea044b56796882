#!lua flags=allow-oom
-- Frees the ids of events that are about to be removed, so that they count if they are sent again.
--include engine/kept/ids.lua
local prefix, _, segment, _, today, claims = unpack(ARGV)
for weeks_ago = 0, 1 do release_ids(ids_key(prefix, segment, tonumber(today), weeks_ago), claims) end
