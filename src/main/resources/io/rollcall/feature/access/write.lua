-- Changes one entry if it still has the value that the caller read, and logs the change. '' stands for no entry.
-- A feed's new chunks lose their expiry, and its old ones go, in the same step.
-- A repair gives the number of its copy's last change, and gives way to the repair of a newer copy.
-- Returns 1 when done, 0 if the entry has changed meanwhile, and -1 if Redis has lost one of the new chunks.
--include feature/access/log.lua
local lists, field, before, after, stamp = ARGV[1], ARGV[2], ARGV[3], ARGV[4], ARGV[5]
local old_chunk, old_count, new_chunk, new_count = ARGV[6], tonumber(ARGV[7]), ARGV[8], tonumber(ARGV[9])
local entries, stamps, changes = lists .. ':entries', lists .. ':stamps', lists .. ':changes'
local copy = tonumber(ARGV[10])
local CHANGES_KEPT = 10000

if copy and is_outdone(lists, copy) then
  return 1
end
if (redis.call('HGET', entries, field) or '') ~= before then
  return 0
end
for n = 0, new_count - 1 do
  if redis.call('EXISTS', new_chunk .. n) == 0 then
    return -1
  end
end

if after == '' then
  redis.call('HDEL', entries, field)
else
  redis.call('HSET', entries, field, after)
end
for n = 0, new_count - 1 do
  redis.call('PERSIST', new_chunk .. n)
end
for n = 0, old_count - 1 do
  redis.call('UNLINK', old_chunk .. n)
end

if redis.call('EXISTS', stamps) == 0 then
  -- Shows that the log is whole: see lost.lua.
  redis.call('ZADD', stamps, 0, 'origin')
end
local number = next_number(stamps)
redis.call('ZADD', stamps, number, stamp)
-- The half marks a repair, which a newer copy may overrule.
redis.call('ZADD', changes, copy and number - 0.5 or number, field)
announce(lists, stamp)
if redis.call('ZREMRANGEBYRANK', stamps, 0, -CHANGES_KEPT - 1) > 0 then
  redis.call('ZREMRANGEBYSCORE', changes, '-inf', oldest_number(stamps) - 1)
end
return 1
