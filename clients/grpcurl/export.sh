#!/usr/bin/env bash
# Prints a project's conversations.
source "$(dirname "$0")/common.sh"
usage $# 1 2 "PROJECT_ID [jsonl|csv]"

jq -n --arg project_id "$1" --arg format "${2:-jsonl}" \
  '{$project_id, format: "EXPORT_FORMAT_\($format | ascii_upcase)"}' |
  call AdminService/ExportConversations | jq -r --unbuffered .data |
  while read -r part; do base64 --decode <<<"$part"; done
