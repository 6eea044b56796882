#!lua
-- Adds a block of kept events to a slice.
--include engine/kept/blocks.lua
add_kept(ARGV[1], ARGV[2], ARGV[3], ARGV[4], 5)
