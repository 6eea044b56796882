#!lua flags=allow-oom
-- Returns each id's user, or "". `follower` is empty for a mere look. Otherwise activity is about to follow the links,
-- from the import of that id or, with "-", from elsewhere.
--include engine/people/links.lua
local prefix, follower = ARGV[1], ARGV[2]
local users = {}
for i = 3, #ARGV do
  local user, makers = read_link(prefix, ARGV[i])
  if user and follower ~= '' and string.find(makers, '^[^!]') and not is_maker(makers, follower) then
    write_link(prefix, ARGV[i], user, '!' .. makers)
  end
  users[i - 2] = user or ''
end
return users
