#!/usr/bin/env bash
# Prints the new key. This is the only time that its credential, `key`, is shown.
# shellcheck source=common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh" || exit
usage $# 2 4 "PROJECT_ID publishable|sandbox|secret [NAME [CALLS_A_MINUTE]]"

jq -n --arg project_id "$1" --arg type "$2" --arg name "${3:-}" --arg rate "${4:-0}" \
  '{$project_id, api_key: {type: "API_KEY_TYPE_\($type | ascii_upcase)", $name, rate_limit_per_minute: $rate}}' |
  create AdminService/CreateApiKey
