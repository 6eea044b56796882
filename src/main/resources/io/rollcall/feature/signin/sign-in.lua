-- Signs in users of one lane. Answers each with the occasion (see SignInTime.java), the make-ups left if there is a
-- quota, and the days they had before it. The answer is 0 if they do not belong in the home dictionary, and 1 for a
-- make-up past the quota. If the revision is not the expected one, it only returns that.
-- It has no shebang, so that it may span the partitions of a server that is not in a Cluster.
--include platform/app/lane.lua
--include platform/app/once.lua
--include feature/signin/years.lua
--include feature/signin/make-ups.lua
--include platform/ids/ids.lua
local revision = read_lane(ARGV[1], '')
if revision ~= ARGV[2] then return revision end

local function sign_in(prefix, partition, token, occasion, is_make_up, quota)
  local year, day_of_year, _, today = struct.unpack('>I2I2I4I4', occasion)
  local month = math.floor(today / 100)
  local segment, offset = locate(prefix, partition, token, true)
  local before, paged = attendance(prefix, segment, offset, year)
  local page, at = place_of(prefix, year, segment, offset)
  local day_bit = at * 8 + day_of_year - 1
  local left = quota and math.max(0, quota - made_in(make_ups_of(prefix, segment, offset), month))
  if is_make_up and redis.call('GETBIT', page, day_bit) == 0 then
    if left == 0 then error('NOQUOTA') end
    add_make_up(prefix, segment, offset, year, day_of_year, month)
    left = left and left - 1
  end
  if not paged then make_page(prefix, year, segment, offset, ARGV[3] == '1') end
  redis.call('SETBIT', page, day_bit, '1')
  return occasion .. (left and struct.pack('>I2', left) or '') .. before
end

local answers = {}
for i = 4, #ARGV, 7 do
  local prefix, partition, token, occasion, is_make_up, quota, ticket = unpack(ARGV, i, i + 6)
  local done, answer = pcall(once, prefix, ticket, function()
    return sign_in(prefix, tonumber(partition), token, occasion, is_make_up == '1', tonumber(quota))
  end)
  if not done then
    local cause = type(answer) == 'table' and answer.err or answer
    answer = string.find(cause, 'NOTHOME', 1, true) and 0 or string.find(cause, 'NOQUOTA', 1, true) and 1
    if not answer then return redis.error_reply(cause) end
  end
  answers[#answers + 1] = answer
end
return answers
