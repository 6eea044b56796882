#!lua flags=allow-oom
-- Notes that a move begins, and that some partitions are about to have merged positions.
redis.call('SET', ARGV[1] .. 'links:stamp', ARGV[2])
for i = 3, #ARGV do redis.call('SADD', ARGV[1] .. 'links:partitions', ARGV[i]) end
