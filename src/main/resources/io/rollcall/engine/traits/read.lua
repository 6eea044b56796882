#!lua flags=no-writes
-- The codes of some users of a page, given as its entries.
--include engine/traits/pages.lua
local page, codes = open_page(ARGV[1]), {}
each_entry(ARGV[2], function(offset) codes[#codes + 1] = code_at(page, offset) end)
return codes
