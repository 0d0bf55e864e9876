-- What JSON callers need and Envoy's transcoder does not do. Listed before the transcoder, this
-- filter sees requests before it and responses after it. gRPC and gRPC-Web pass untouched.

local MAX_FIELDS = 100

local function json_string(text)
  local function escape(character) return string.format("\\u%04x", character:byte()) end
  return '"' .. text:gsub('[%c"\\]', escape) .. '"'
end

local function percent_decode(text)
  return (text:gsub("%%(%x%x)", function(hex) return string.char(tonumber(hex, 16)) end))
end

-- The keys of a JSON object's top level. Malformed JSON is left for the transcoder to refuse.
local function top_level_keys(json)
  json = json:gsub("\\.", "__")
  local keys, depth, position = {}, 0, 1
  while #keys < MAX_FIELDS do
    local at, _, mark = json:find('([{}"])', position)
    if not at then break end
    position = at + 1
    if mark == '"' then
      local closing = json:find('"', position, true)
      if not closing then break end
      if depth == 1 and json:find("^%s*:", closing + 1) then
        keys[#keys + 1] = json:sub(position, math.min(closing - 1, at + 40)):gsub("[^%w_]", "?")
      end
      position = closing + 1
    else
      depth = depth + (mark == "{" and 1 or -1)
    end
  end
  return keys
end

function envoy_on_request(request)
  local is_rpc = (request:headers():get("content-type") or ""):find("^application/grpc") ~= nil
  request:streamInfo():dynamicMetadata():set("edge", "is_json", not is_rpc)
  -- A PATCH changes the fields it names, and a named empty list looks unset once transcoded.
  local body = not is_rpc and request:headers():get(":method") == "PATCH" and request:body()
  if body then
    local keys = top_level_keys(body:getBytes(0, body:length()))
    request:headers():replace("x-citewell-body-fields", table.concat(keys, " "))
  end
end

function envoy_on_response(response)
  local edge = response:streamInfo():dynamicMetadata():get("edge")
  if not (edge and edge.is_json) then return end

  local headers = response:headers()
  local status = headers:get("x-http-status")
  if status then headers:replace(":status", status) end
  -- Success returns before body(), which would buffer a stream. Envoy's own refusals have no
  -- grpc-message, and local_reply_config has shaped them already.
  local message = headers:get("grpc-message")
  local failed = message and tonumber(headers:get(":status")) >= 400
  local reason = headers:get("x-error-reason")
    or (headers:get(":status") == "503" and "ERROR_REASON_UNAVAILABLE" or "ERROR_REASON_INTERNAL")
  for _, name in ipairs({ "x-http-status", "grpc-status", "grpc-message", "grpc-status-details-bin" }) do
    headers:remove(name)
  end
  if not failed then return end

  local envelope = string.format(
    '{"detail":{"code":"%s","message":%s}}', reason, json_string(percent_decode(message)))
  response:body(true):setBytes(envelope)
  response:headers():replace("content-type", "application/json")
  response:headers():replace("content-length", tostring(#envelope))
end
