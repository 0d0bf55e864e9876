#!/usr/bin/env bash
# Revokes a key for good, and prints it.
# shellcheck source=common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh" || exit
usage $# 2 2 "PROJECT_ID KEY_ID"

jq -n --arg project_id "$1" --arg key_id "$2" '{$project_id, $key_id}' |
  call_once AdminService/RevokeApiKey
