#!lua flags=no-writes
-- All the days on which a user signed in, and their make-ups.
--include feature/signin/years.lua
--include feature/signin/make-ups.lua
--include platform/ids/ids.lua
local prefix, partition, token = unpack(ARGV)
local segment, offset = locate(prefix, tonumber(partition), token, false)
return segment and { attendance(prefix, segment, offset), make_ups_of(prefix, segment, offset) } or { '', '' }
