#!lua flags=allow-oom
-- Adds a piece whose users a deletion or an expiry only moves. Deleting is the cure for a full Redis.
--include engine/days/adding.lua
add_from_arguments(false)
