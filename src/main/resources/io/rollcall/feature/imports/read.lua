#!lua flags=no-writes
-- ARGV: the set of running imports, the start of the app's members in it, the app's list, and ids.
-- Gives each import's id and fields. One that runs, and is not in the set, is 'lapsed'.
local running, app, list = ARGV[1], ARGV[2], ARGV[3]

local entries = {}
for i = 4, #ARGV do
  local id = ARGV[i]
  local entry = redis.call('HMGET', list .. ':' .. id,
    'state', 'startedAt', 'rows', 'accepted', 'firstDay', 'lastDay', 'detail', 'name', 'firstWritten')
  if entry[1] then
    if entry[1] == 'running' and not redis.call('ZSCORE', running, app .. id) then
      entry[1] = 'lapsed'
    end
    local fields = {id}
    for field = 1, #entry do
      fields[field + 1] = entry[field] or ''
    end
    entries[#entries + 1] = fields
  end
end
return entries
