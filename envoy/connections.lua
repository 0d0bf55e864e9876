-- Picks the new connections that go to the `busy_address` filter chain. Envoy can limit a chain's
-- connections but not an address's, so that chain serves one address at a time.

local addresses = require "addresses"

local CONNECTIONS_UNTIL_BUSY = 100
-- Longer than an idle connection lasts. An address stays busy until a period in which it opens few.
local PERIOD_SECONDS = 90
local MAX_CALLERS = 10000
-- A proxy on this host connects for many visitors.
local EXEMPT = { ["127.0.0.1"] = true, ["::1"] = true }

local opened, callers, period_start = {}, 0, os.time()
local busy_caller

local function start_period_if_due()
  local periods = math.abs(os.time() - period_start) / PERIOD_SECONDS
  if periods < 1 and callers < MAX_CALLERS then return end
  if periods >= 2 or (opened[busy_caller] or 0) <= CONNECTIONS_UNTIL_BUSY then busy_caller = nil end
  opened, callers, period_start = {}, 0, os.time()
end

function envoy_match(address)
  if EXEMPT[address] then return false end
  start_period_if_due()
  local caller = addresses.caller_at(address)
  if not opened[caller] then callers = callers + 1 end
  opened[caller] = (opened[caller] or 0) + 1
  if not busy_caller and opened[caller] > CONNECTIONS_UNTIL_BUSY then busy_caller = caller end
  return caller == busy_caller
end
