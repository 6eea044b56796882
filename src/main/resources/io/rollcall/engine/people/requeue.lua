#!lua
-- Queues an id again, if it is linked.
--include engine/people/links.lua
if read_link(ARGV[1], ARGV[2]) then redis.call('RPUSH', ARGV[1] .. 'links:queue', ARGV[2]) end
