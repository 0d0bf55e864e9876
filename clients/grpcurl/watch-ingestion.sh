#!/usr/bin/env bash
# Prints a project's indexing, an event a line, until it is idle or, with --follow, for ever.
# shellcheck source=common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh" || exit
[[ ${2:---follow} == --follow ]] || set --
usage $# 1 2 "PROJECT_ID [--follow]"

jq -n --arg project_id "$1" --arg follow "${2:-}" '{$project_id, until_idle: ($follow == "")}' |
  call IngestService/WatchIngestion | events
