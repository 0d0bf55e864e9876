-- What JSON callers need and Envoy's transcoder does not do. Listed before the transcoder, this
-- filter sees requests before it and responses after it. Bodies of gRPC and gRPC-Web pass untouched.

local arrivals = require "arrivals"
local shedding = require "shedding"

local MAX_FIELDS = 200
-- Routes, by their last segment, whose bodies may hold no unknown field.
local STRICT = {
  POST = {
    projects = true, ["api-keys"] = true, sources = true, tags = true, feedback = true,
    webhooks = true, invitations = true, skills = true, checks = true,
  },
  PUT = { ["widget-config"] = true },
}

-- For a failure that gRPC reports before any interceptor runs.
local UNAVAILABLE = {
  status = "503",
  reason = "ERROR_REASON_UNAVAILABLE",
  message = "The server is starting or stopping. Try again in a moment.",
}

local OPENAI_ERROR_TYPES = {
  ["401"] = "authentication_error", ["403"] = "permission_error", ["429"] = "rate_limit_error",
}

-- Citewell's envelope in the shapes that other protocols' clients read. Any other text stays as it is.
local RESHAPE = {
  openai = function(envelope, status)
    local usual = tonumber(status) >= 500 and "server_error" or "invalid_request_error"
    local head = '{"error":{"type":"' .. (OPENAI_ERROR_TYPES[status] or usual) .. '","param":null,'
    return (envelope:gsub('^{"detail":{', head))
  end,
  mcp = function(envelope)
    local renamed = envelope:gsub('^{"detail":', '{"jsonrpc":"2.0","id":null,"error":')
    return (renamed:gsub('"code":("ERROR_REASON_[%u_]+")', '"code":-32000,"data":{"reason":%1}', 1))
  end,
}

local function protocol_of(path)
  if path == "/v1/chat/completions" or (path .. "/"):find("^/v1/models/") then return "openai" end
  return path == "/mcp" and "mcp" or "citewell"
end

local function json_string(text)
  local function escape(character) return string.format("\\u%04x", character:byte()) end
  return '"' .. text:gsub('[%c"\\]', escape) .. '"'
end

local function percent_decode(text)
  return (text:gsub("%%(%x%x)", function(hex) return string.char(tonumber(hex, 16)) end))
end

-- The keys of a JSON object, and as `outer.inner` those of the objects in it. Malformed JSON is
-- left for the transcoder to refuse.
local function named_fields(json)
  json = json:gsub("\\.", "__")
  local keys, depth, position, outer = {}, 0, 1, ""
  while #keys < MAX_FIELDS do
    local at, _, mark = json:find('([{}"])', position)
    if not at then break end
    position = at + 1
    if mark == '"' then
      local closing = json:find('"', position, true)
      if not closing then break end
      if depth <= 2 and json:find("^%s*:", closing + 1) then
        local key = json:sub(position, math.min(closing - 1, at + 40)):gsub("[^%w_]", "?")
        if depth == 1 then outer = key end
        keys[#keys + 1] = depth == 1 and key or outer .. "." .. key
      end
      position = closing + 1
    else
      depth = depth + (mark == "{" and 1 or -1)
    end
  end
  return keys
end

-- gRPC allows less in headers than HTTP does, and fails the call over the rest. Citewell reads no
-- header with such a name, and no binary one.
local function fit_for_grpc(headers)
  local mended, dropped = {}, {}
  for name, value in pairs(headers) do
    if name:sub(1, 1) ~= ":" then
      if name:find("[^%w_.-]") or name:find("%-bin$") then
        dropped[name] = true
      elseif value:find("[^ -~]") then
        mended[name] = value:gsub("\t", " "):gsub("[^ -~]", "?")
      end
    end
  end
  for name in pairs(dropped) do headers:remove(name) end
  for name, value in pairs(mended) do headers:replace(name, value) end
end

-- Said once. A browser sends Origin, and reaches a public address only through the proxy.
local function warn_of_silent_proxy(request)
  local headers = request:headers()
  local is_local = request:streamInfo():downstreamRemoteAddress():find("^127%.0%.0%.1:")
  if is_local and headers:get("origin") then
    EXPECTS_PROXY = false
    request:logErr("A browser's call came through a proxy that did not name its address, so all "
      .. "visitors share one address's limits. Make the proxy append it to X-Forwarded-For.")
  end
end

-- Makes one of Envoy's refusals look like the server's own.
local function word_refusal(response, edge)
  local headers, rpc_type = response:headers(), edge.rpc_type
  local status = headers:get("x-citewell-refusal")
  if not status then return end
  headers:remove("x-citewell-refusal")
  for name, value in pairs(edge.refusal or response:metadata():get("refusals")[status]) do
    headers:replace(name, value)
  end
  if rpc_type then
    headers:replace(":status", "200")
    headers:replace("content-type", rpc_type)
    headers:remove("content-length")
    if response:body() then response:body():setBytes("") end
  end
end

-- A busy address keeps no HTTP/1 connection between calls, so its limit counts only calls in progress.
local function close_after_reply_if_busy(request)
  local info = request:streamInfo()
  if request:filterContext():get("chain") == "busy_address" and info:protocol() ~= "HTTP/2" then
    info:drainConnectionUponCompletion()
  end
end

function envoy_on_request(request)
  close_after_reply_if_busy(request)
  fit_for_grpc(request:headers())
  if EXPECTS_PROXY then warn_of_silent_proxy(request) end
  local rpc_type = (request:headers():get("content-type") or ""):match("^application/grpc.*")
  local method = request:headers():get(":method")
  request:streamInfo():dynamicMetadata():set("edge", "rpc_type", rpc_type or false)
  request:streamInfo():dynamicMetadata():set("edge", "is_head", method == "HEAD")
  -- The transcoder drops unknown fields, and makes an empty list look unset. Where either would
  -- change a setting against the caller's wish, the server is told which fields were named.
  local path = (request:headers():get(":path") or ""):match("^[^?]*")
  request:streamInfo():dynamicMetadata():set("edge", "protocol", protocol_of(path))
  local key = shedding.key_of(request, path)
  request:streamInfo():dynamicMetadata():set("edge", "key", key)
  local refusal = shedding.refusal_for(key, request)
  if refusal then
    -- A refusal before the body's end would cost the caller its connection.
    arrivals.receive(request, function() end)
    request:streamInfo():dynamicMetadata():set("edge", "refusal", refusal)
    return request:respond({ [":status"] = "429" }, "Refused.")
  end
  local is_strict = (STRICT[method] or {})[path:match("([%w-]+)$") or ""]
  arrivals.receive(request, not rpc_type and (method == "PATCH" or is_strict) and function(body)
    local keys = named_fields(body:getBytes(0, body:length()))
    request:headers():replace("x-citewell-body-fields", table.concat(keys, " "))
  end)
end

function envoy_on_response(response)
  local edge = response:streamInfo():dynamicMetadata():get("edge")
  if not edge then return end
  shedding.remember(edge.key, response)
  word_refusal(response, edge)
  if edge.rpc_type then return end

  local headers = response:headers()
  local status = headers:get("x-http-status")
  if status then headers:replace(":status", status) end
  -- Success returns before body(), which would buffer a stream. Envoy's own refusals have no
  -- grpc-message, and local_reply_config has shaped them already.
  local message = headers:get("grpc-message")
  local has_own_body = headers:get("grpc-status") == "0"
  local failed = message and not has_own_body and tonumber(headers:get(":status")) >= 400
  local reason = headers:get("x-error-reason")
  if failed and not reason then
    reason, message = UNAVAILABLE.reason, UNAVAILABLE.message
    headers:replace(":status", UNAVAILABLE.status)
  end
  for _, name in ipairs({ "x-http-status", "grpc-status", "grpc-message", "grpc-status-details-bin" }) do
    headers:remove(name)
  end
  if edge.is_head then
    -- The transcoder has made the request a POST, so Envoy would send the body.
    response:body(true):setBytes("")
    return
  end
  local final_status, reshape = headers:get(":status"), RESHAPE[edge.protocol or ""]
  local envelope
  if failed then
    envelope = string.format(
      '{"detail":{"code":"%s","message":%s}}', reason, json_string(percent_decode(message)))
  elseif reshape and tonumber(final_status) >= 400 then
    local body = response:body(true)
    envelope = body:getBytes(0, body:length())
  else
    return
  end
  if reshape then envelope = reshape(envelope, final_status) end
  response:body(true):setBytes(envelope)
  response:headers():replace("content-type", "application/json")
  response:headers():replace("content-length", tostring(#envelope))
end
