#!/usr/bin/env bash
# Prints a project's conversations.
# shellcheck source=common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh" || exit
usage $# 1 2 "PROJECT_ID [jsonl|csv]"

jq -n --arg project_id "$1" --arg format "${2:-jsonl}" \
  '{$project_id, format: "EXPORT_FORMAT_\($format | ascii_upcase)"}' |
  call AdminService/ExportConversations | jq -r --unbuffered .data |
  while read -r part; do base64 --decode <<<"$part"; done
