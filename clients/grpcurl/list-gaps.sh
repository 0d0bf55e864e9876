#!/usr/bin/env bash
# Prints every open knowledge gap, one a line.
# shellcheck source=common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh" || exit
usage $# 1 2 "PROJECT_ID [PAGE_SIZE]"

token=""
while :; do
  page=$(jq -n --arg project_id "$1" --arg page_size "${2:-0}" --arg page_token "$token" \
    '{$project_id, $page_size, $page_token}' | call_once AdminService/ListKnowledgeGaps)
  jq -c '.items[]' <<<"$page"
  token=$(jq -r .nextPageToken <<<"$page")
  [[ -n $token ]] || break
done
