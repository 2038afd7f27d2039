-- The JSON that the protocol needs, since neither Lua nor LÖVE has any. A null is a missing key.

local json = {}

local floor, concat, char = math.floor, table.concat, string.char

-- Reading

local UNESCAPED = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }
local WORDS = { ["true"] = true, ["false"] = false }

local function utf8_of(code)
  if code < 0x80 then
    return char(code)
  end
  local tail, room = "", 0x40 -- The first byte has less room with each byte that follows it.
  repeat
    tail, code, room = char(0x80 + code % 0x40) .. tail, floor(code / 0x40), floor(room / 2)
  until code < room
  return char(0x100 - 2 * room + code) .. tail
end

local function fail(at)
  error(("The request is not JSON at byte %d."):format(at), 0)
end

-- Each reader gets the position of the first byte to read, and returns what it read and the position after it.

local function read_escape(text, at)
  local hex = text:match("^u(%x%x%x%x)", at)
  if not hex then
    local letter = text:sub(at, at)
    return UNESCAPED[letter] or letter, at + 1
  end
  local low = text:match("^u[dD][89abAB]..\\u([dD][c-fC-F]%x%x)", at)
  if low then
    return utf8_of(0x10000 + (tonumber(hex, 16) - 0xD800) * 0x400 + tonumber(low, 16) - 0xDC00), at + 11
  end
  return utf8_of(tonumber(hex, 16)), at + 5
end

local function read_string(text, at)
  local read = ""
  while true do
    local plain, stop, after = text:match('^([^"\\]*)(.)()', at)
    if stop == '"' then
      return read .. plain, after
    end
    local escaped
    escaped, at = read_escape(text, after or fail(at))
    read = read .. plain .. escaped
  end
end

local read_value

local function read_table(text, at, closer)
  local items, count = {}, 0
  local mark, after = text:match("^%s*(.)()", at)
  while mark ~= closer do
    count = count + 1
    local key = count
    if closer == "}" then
      key, at = read_string(text, text:match('^%s*"()', at) or fail(at))
      at = text:match("^%s*:()", at) or fail(at)
    end
    items[key], at = read_value(text, at)
    mark, after = text:match("^%s*(.)()", at)
    at = (mark == "," or mark == closer) and after or fail(at)
  end
  return items, after
end

function read_value(text, at)
  local first, after = text:match("^%s*(.)()", at)
  if first == '"' then
    return read_string(text, after)
  elseif first == "{" or first == "[" then
    return read_table(text, after, first == "{" and "}" or "]")
  end
  local word, word_end = text:match("^%s*([%w.+-]*)()", at)
  if word == "null" or WORDS[word] ~= nil then
    return WORDS[word], word_end
  end
  return tonumber(word) or fail(at), word_end
end

function json.decode(text)
  return (read_value(text, 1))
end

-- Writing

local MAX_DEPTH = 16
local REPLACEMENT = "\239\191\189"
local UTF8_SEQUENCES = {
  "^[\194-\223][\128-\191]",
  "^\224[\160-\191][\128-\191]",
  "^[\225-\236\238\239][\128-\191][\128-\191]",
  "^\237[\128-\159][\128-\191]",
  "^\240[\144-\191][\128-\191][\128-\191]",
  "^[\241-\243][\128-\191][\128-\191][\128-\191]",
  "^\244[\128-\143][\128-\191][\128-\191]",
}

--- `bytes` is one byte over 127 and the continuation bytes after it. A Lua string need not be UTF-8.
local function as_utf8(bytes)
  for _, pattern in ipairs(UTF8_SEQUENCES) do
    local sequence = bytes:match(pattern)
    if sequence then
      return sequence == bytes and bytes or sequence .. REPLACEMENT
    end
  end
  return REPLACEMENT
end

local function escape(byte)
  return ("\\u%04x"):format(byte:byte())
end

local function quote(text)
  if text:find('[%c"\\\128-\255]') then
    text = text:gsub("[\128-\255][\128-\191]*", as_utf8):gsub('["\\]', "\\%0"):gsub("[^ -\255]", escape)
  end
  return '"' .. text .. '"'
end

--- A copy of the value as it is now, without cycles.
function json.copy(thing, parents, depth)
  if type(thing) ~= "table" then
    return thing
  end
  parents, depth = parents or {}, depth or 0
  if parents[thing] or depth >= MAX_DEPTH then
    return "(circular, or nested too deep)"
  end
  local copy = {}
  parents[thing] = true
  for key, item in pairs(thing) do
    copy[key] = json.copy(item, parents, depth + 1)
  end
  parents[thing] = nil
  return copy
end

--- Whatever strict JSON cannot hold becomes text. An empty table is `{}`, which the kit also takes for `[]`.
function json.encode(thing)
  local kind = type(thing)
  if kind == "table" then
    local parts = {}
    if thing[1] ~= nil then
      for i, item in ipairs(thing) do
        parts[i] = json.encode(item)
      end
      return "[" .. concat(parts, ",") .. "]"
    end
    for key, item in pairs(thing) do
      parts[#parts + 1] = quote(tostring(key)) .. ":" .. json.encode(item)
    end
    return "{" .. concat(parts, ",") .. "}"
  elseif kind == "number" and math.abs(thing) < math.huge then
    return ("%.17g"):format(thing)
  end
  return kind == "boolean" and tostring(thing) or quote(tostring(thing))
end

return json
