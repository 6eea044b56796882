#!lua
-- Makes the links of an import.
--include engine/people/links.lua
link_all(ARGV[1], 2, #ARGV)
