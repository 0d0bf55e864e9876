local addresses = {}

-- Who limits apply to: an IPv4 address, or one IPv6 subscriber's range.
function addresses.caller_at(address)
  if address:find(".", 1, true) then return address end
  local _, written = address:gsub("%x+", "")
  local groups = address:gsub("::", string.rep(":0", 8 - written) .. ":"):gmatch("%x+")
  return table.concat({ groups(), groups(), groups(), (groups()) }, ":")
end

return addresses
