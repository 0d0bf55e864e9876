#!/usr/bin/env bash
# Starts to crawl a site, and prints the new source.
# shellcheck source=common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh" || exit
usage $# 2 3 "PROJECT_ID URL [MAX_PAGES]"

jq -n --arg project_id "$1" --arg url "$2" --arg max_pages "${3:-0}" \
  '{$project_id, source: {crawl: {$url, $max_pages}}}' | create IngestService/CreateSource
