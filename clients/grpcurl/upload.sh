#!/usr/bin/env bash
# Adds a file, and prints the new document.
# shellcheck source=common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh" || exit
usage $# 2 2 "PROJECT_ID FILE"
[[ -f $2 && -r $2 ]] || fail "There is no readable file at $2."

{
  jq -n --arg project_id "$1" --arg file_name "${2##*/}" \
    '{$project_id, $file_name, request_id: (env.CITEWELL_REQUEST_ID // "")}'
  base64 <"$2" | tr -d '\r\n' | fold -w $((1 << 20)) | jq -R '{file: {data: .}}'
} | call_once IngestService/UploadDocument
