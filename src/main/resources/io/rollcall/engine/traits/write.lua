#!lua
-- Gives some users of a page the codes of some entries: whatever they have, or only if they have none.
--include engine/bitmap/bits.lua
--include engine/traits/pages.lua
local key, entries, once, prefix, segment = unpack(ARGV)
local page = open_page(key)
each_entry(entries, function(offset, code)
  if once == '0' or code_at(page, offset) == 0 then put_code(page, offset, code) end
end)
save_page(page)
note_segment(prefix, segment)
