-- Answers the number of each user's arm, from 1, after putting them in arm `wanted` if they had none. 0 stands for no arm.
-- After the arms come four arguments for each user. With no shebang, a user who has an arm still gets it at maxmemory.
--include feature/structures/dropped.lua
--include feature/structures/experiments/times.lua
--include engine/bitmap/bits.lua
--include platform/ids/ids.lua

local OUTDATED = -2
local prefix, id, partition, arm_count = unpack(ARGV, 1, 4)
local arms = { unpack(ARGV, 5, 4 + arm_count) }
if dropped(prefix, id) then return DROPPED end

-- Arms are never removed, so a caller who knows fewer than an earlier one did might miss the user's.
local stem = prefix .. 'experiment:' .. id .. ':'
local arms_in_use = tonumber(redis.call('GET', stem .. 'arms')) or 0
if #arms < arms_in_use then return OUTDATED end

-- `corrects` is the arm in which `time` replaces a later or unknown time: a number, `any` or `none`.
local function enrol(token, wanted, time, corrects)
  wanted = tonumber(wanted)
  local segment, offset = locate(prefix, tonumber(partition), token, wanted > 0)
  if not segment then return 0 end
  for number, arm in ipairs(arms) do
    if has_bit(segment_key(prefix, arm, segment), offset) then
      if corrects == 'any' or tonumber(corrects) == number then
        local known = get_time(stem, segment, offset)
        if known == 0 or tonumber(time) < known then set_time(stem, segment, offset, time) end
      end
      return number
    end
  end
  if wanted > 0 then
    if #arms > arms_in_use then redis.call('SET', stem .. 'arms', #arms) end
    set_member(prefix, arms[wanted], segment, offset, true)
    if time ~= '0' then set_time(stem, segment, offset, time) end
  end
  return wanted
end

local numbers = {}
for at = 5 + #arms, #ARGV, 4 do numbers[#numbers + 1] = enrol(unpack(ARGV, at, at + 3)) end
return numbers
