# shellcheck shell=bash
# What the scripts share. jq builds every request, so any argument stays text.
set -euo pipefail

fail() {
  echo "$1" >&2
  exit "${2:-1}"
}

# usage GIVEN LEAST MOST NAMES
usage() {
  (($1 >= $2 && $1 <= $3)) || fail "Usage: ${0##*/} $4" 2
}

# call SERVICE/METHOD [GRPCURL_FLAG...] sends the JSON on standard input.
call() {
  local url=${CITEWELL_URL:-http://127.0.0.1:8080} key=${CITEWELL_API_KEY:-} method=$1 port=443
  local flags=(-d @ -emit-defaults -max-msg-sz $((128 << 20)) "${@:2}")
  [[ $url =~ ^(https?)://([^/]+)/?$ ]] || fail "CITEWELL_URL must be like https://chat.example.com."
  local scheme=${BASH_REMATCH[1]} address=${BASH_REMATCH[2]}
  if [[ $scheme == http ]]; then
    flags+=(-plaintext) port=80
  elif [[ -n ${CITEWELL_CA_FILE:-} ]]; then
    flags+=(-cacert "$CITEWELL_CA_FILE")
  fi
  [[ $address =~ :[0-9]+$ ]] || address+=":$port"
  if [[ $key =~ ^(pub|sbx)_ && $method =~ ^(Admin|Ingest) ]]; then
    fail "ERROR_REASON_PERMISSION_DENIED: ${method#*/} manages Citewell, which a public key may not do."
  fi
  # grpcurl reads these from the environment, which keeps them out of the process list.
  flags+=(-expand-headers)
  [[ -z $key ]] || flags+=(-rpc-header "authorization: Bearer \${CITEWELL_API_KEY}")
  [[ -z ${CITEWELL_VISITOR_TOKEN:-} ]] || flags+=(-rpc-header "x-visitor-token: \${CITEWELL_VISITOR_TOKEN}")
  [[ -z ${CITEWELL_VISITOR_IDENTITY:-} ]] || flags+=(-rpc-header "x-visitor-identity: \${CITEWELL_VISITOR_IDENTITY}")
  grpcurl "${flags[@]}" "$address" "citewell.v1.$method"
}

# The same, with a deadline, for a method that has one reply.
call_once() {
  call "$1" -max-time "${CITEWELL_TIMEOUT:-60}"
}

# The same, for a method that takes a request_id.
create() {
  jq '.request_id = (env.CITEWELL_REQUEST_ID // "")' | call_once "$1"
}

# Prints a stream's events a line each, and fails if the last is an error.
events() {
  jq -c --unbuffered 'if .error then "\(.error.code): \(.error.message)\n" | halt_error(1) else . end'
}
