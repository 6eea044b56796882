#!lua
-- Makes the users' lists and the queue from pairs of a linked id and its user.
--include engine/people/links.lua
for i = 2, #ARGV, 2 do enlist(ARGV[1], ARGV[i], ARGV[i + 1]) end
