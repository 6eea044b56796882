#!lua flags=allow-oom
-- Takes so many ids from the start of the queue, if the last of them is the expected one.
local queue, count, last = ARGV[1] .. 'links:queue', tonumber(ARGV[2]), ARGV[3]
if redis.call('LINDEX', queue, count - 1) == last then redis.call('LTRIM', queue, count, -1) end
