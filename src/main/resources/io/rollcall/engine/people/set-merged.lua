#!lua flags=allow-oom
-- Sets or clears the bits of merged positions. The offsets rise. The bitmap is always a string, so that one look tells
-- a write whether its segment has any.
--include engine/bitmap/bits.lua
local key, value = ARGV[1], ARGV[2]
reserve(key, redis.call('STRLEN', key), math.floor(ARGV[#ARGV] / 8) + 1)
put_dense(key, { unpack(ARGV, 3) }, value)
