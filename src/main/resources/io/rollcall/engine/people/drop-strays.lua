#!lua flags=allow-oom
-- Forgets strays, each unless it has been noted again under another stamp.
for i = 2, #ARGV, 2 do
  if redis.call('HGET', ARGV[1], ARGV[i]) == ARGV[i + 1] then redis.call('HDEL', ARGV[1], ARGV[i]) end
end
