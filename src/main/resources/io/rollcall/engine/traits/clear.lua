#!lua flags=allow-oom
-- Takes from some users of a page the codes of some entries, if they still have them.
--include engine/traits/pages.lua
local page = open_page(ARGV[1])
each_entry(ARGV[2], function(offset, code)
  if code_at(page, offset) == code then put_code(page, offset, 0) end
end)
save_page(page)
