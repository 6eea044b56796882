#!lua flags=no-writes
--include engine/people/links.lua
return ids_of(ARGV[1], ARGV[2])
