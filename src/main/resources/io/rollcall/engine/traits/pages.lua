-- A page holds one trait's codes for an eighth of a segment, in one string, so that no reader sees half of a change.
--
-- With many users it is planes end to end: plane n has bit n of each user's code. With few it is a list, shorter than
-- a plane, of each user's offset in the page and code.
local PLANE_BYTES, MAX_LISTED = 16376, 1024
local ENTRY, ENTRY_BYTES = '>I3I2', 5

local function each_entry(list, take)
  for at = 1, #list, ENTRY_BYTES do take(struct.unpack(ENTRY, list, at)) end
end

-- Runs BITFIELD on a user's bit in each of some planes. With a code, it sets them.
local function planes_at(key, planes, offset, code)
  local arguments, n = {}, 0
  for plane = 0, planes - 1 do
    arguments[n + 1], arguments[n + 2] = code and 'SET' or 'GET', 'u1'
    arguments[n + 3], n = string.format('%d', plane * PLANE_BYTES * 8 + offset), n + 3
    if code then arguments[n + 1], n = bit.band(code, 2 ^ plane) == 0 and '0' or '1', n + 1 end
  end
  return redis.call(code and 'BITFIELD' or 'BITFIELD_RO', key, unpack(arguments))
end

local function open_page(key)
  local page = { key = key, planes = math.floor(redis.call('STRLEN', key) / PLANE_BYTES) }
  if page.planes == 0 then
    page.listed = {}
    each_entry(redis.call('GET', key) or '', function(offset, code) page.listed[offset] = code end)
  end
  return page
end

local function code_at(page, offset)
  if page.listed then return page.listed[offset] or 0 end
  local code = 0
  for plane, set in ipairs(planes_at(page.key, page.planes, offset)) do code = code + set * 2 ^ (plane - 1) end
  return code
end

local function put_code(page, offset, code)
  if page.listed then
    page.listed[offset] = code > 0 and code or nil
    return
  end
  local _, planes = math.frexp(code)
  if planes > page.planes then
    -- Made anew, since Redis would double its buffer.
    local added = string.rep('\0', (planes - page.planes) * PLANE_BYTES)
    redis.call('SET', page.key, (redis.call('GET', page.key) or '') .. added)
    page.planes = planes
  end
  planes_at(page.key, page.planes, offset, code)
end

local function unlist(page)
  local listed = page.listed
  if not listed then return end
  page.listed = nil
  redis.call('DEL', page.key)
  for offset, code in pairs(listed) do put_code(page, offset, code) end
end

local function save_page(page)
  if not page.listed then return end
  local entries = {}
  for offset, code in pairs(page.listed) do entries[#entries + 1] = struct.pack(ENTRY, offset, code) end
  if #entries > MAX_LISTED then
    unlist(page)
  elseif #entries > 0 then
    redis.call('SET', page.key, table.concat(entries))
  else
    redis.call('DEL', page.key)
  end
end
