#!lua flags=no-writes
-- Returns the stamp of the last move, the length of the queue, and the partitions that have merged positions.
local links = ARGV[1] .. 'links:'
return {
  redis.call('GET', links .. 'stamp') or '',
  redis.call('LLEN', links .. 'queue'),
  redis.call('SMEMBERS', links .. 'partitions'),
}
