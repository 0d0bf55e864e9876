-- Bounds the memory that one address holds with requests that are still arriving. Each request
-- claims what it may come to hold, until it is whole.

local addresses = require "addresses"

local MB = 1024 * 1024
local LARGE = 1 * MB
-- Apart, so that an upload holds up no question. The first request always fits.
local ALLOWANCE = { small = 16 * MB, large = 24 * MB }
local BYTES_OF_A_CALL = 40 * 1024
local BYTES_IN_TRANSIT = 128 * 1024

-- A script is not told that its caller has gone. The keys are weak, so its claim then goes too.
local claims = setmetatable({}, { __mode = "k" })
local COLLECTION_MILLISECONDS = 200
local collected_at = 0

local function caller_of(request)
  local address = request:streamInfo():downstreamRemoteAddress():match("^%[?(.-)%]?:%d+$")
  return addresses.caller_at(address)
end

local function fits(claim)
  local held = 0
  for other in pairs(claims) do
    if other.caller == claim.caller and other.kind == claim.kind then held = held + other.bytes end
  end
  return held == 0 or held + claim.bytes <= ALLOWANCE[claim.kind]
end

local function admit(claim, request)
  local now = request:timestamp()
  if not fits(claim) then
    if math.abs(now - collected_at) < COLLECTION_MILLISECONDS then return false end
    collectgarbage()
    collected_at = now
    if not fits(claim) then return false end
  end
  claims[claim] = true
  return true
end

local function set_size(claim, bytes)
  claim.kind = bytes > LARGE and "large" or "small"
  claim.bytes = bytes + claim.overhead
end

local function overhead_of(headers)
  local bytes = 0
  for name, value in pairs(headers) do bytes = bytes + #name + #value end
  return math.max(bytes, BYTES_OF_A_CALL)
end

-- The server keeps a stream's parts on disk. It refuses a stranger's management call at its
-- headers, so one of unknown length, as all are in gRPC, starts small and is counted as it comes.
local function expected_bytes(limits, declared, is_read_here)
  local passes_through = limits.is_stream or (limits.is_management and not declared)
  if passes_through and not is_read_here then
    return math.min(declared or BYTES_IN_TRANSIT, BYTES_IN_TRANSIT)
  end
  return declared or limits.max_bytes
end

local function refuse(request, status)
  request:respond({ [":status"] = status }, "Refused.")
end

local function move_to(route, request)
  request:streamInfo():dynamicMetadata():set("edge", "route", route)
  request:clearRouteCache()
  request:metadata() -- Unlike route(), this finds the route again, which applies its timeouts.
end

-- A script cannot respond once the server has the headers, so a route's deadline ends the request.
local function pass_on(request, claim, is_held)
  local received = 0
  for chunk in request:bodyChunks() do
    received = received + chunk:length()
    if is_held and claims[claim] and received > claim.bytes then
      claims[claim] = nil
      set_size(claim, received + BYTES_IN_TRANSIT)
      if not admit(claim, request) then move_to("crowded", request) end
    end
  end
end

local arrivals = {}

-- Waits for the whole request, or refuses it. `read`, if given, sees the body before the server does.
function arrivals.receive(request, read)
  local limits = request:metadata():get("limits")
  if not limits then return end
  local headers = request:headers()
  headers:replace("x-citewell-limited", "true")
  local declared = tonumber(headers:get("x-citewell-length") or "")
  if (declared or 0) > limits.max_bytes then return refuse(request, "413") end

  local claim = { caller = caller_of(request), overhead = overhead_of(headers) }
  set_size(claim, expected_bytes(limits, declared, read))
  if not admit(claim, request) then return refuse(request, "429") end

  -- A visitor's request waits here, since its key is public and the transcoder would need twice the memory.
  if read or not (limits.is_management or limits.is_stream) then
    local body = request:body()
    if read and body then read(body) end
  else
    pass_on(request, claim, not limits.is_stream)
  end
  claims[claim] = nil
  move_to("arrived", request)
end

return arrivals
