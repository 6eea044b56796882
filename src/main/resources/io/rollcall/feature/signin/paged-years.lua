-- For the partitions with these prefixes: 1 if any has pages that its index lacks, and the years that have a page.
local unindexed, keys = 0, {}
for i, prefix in ipairs(ARGV) do
  keys[i] = prefix .. 'sign-ins:years'
  if #redis.call('SDIFF', keys[i], prefix .. 'index:sign-ins') > 0 then unindexed = 1 end
end
return {unindexed, redis.call('SUNION', unpack(keys))}
