-- The imports that run, of all apps, are a sorted set. A member's score is the time, by Redis's clock, at which its
-- instance is taken for dead. It stays until the import is complete, or its rows have been taken out.
local running = ARGV[1]

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
