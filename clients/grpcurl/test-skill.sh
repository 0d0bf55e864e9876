#!/usr/bin/env bash
# Calls a skill's tool with JSON arguments. One that writes only shows its request, unless confirmed.
# shellcheck source=common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh" || exit
usage $# 1 5 "SKILL_ID [ARGUMENTS [TOOL [SUBJECT [--confirmed]]]]"
[[ ${5:---confirmed} == --confirmed ]] || fail "The fifth argument can only be --confirmed." 2

jq -n --arg skill_id "$1" --argjson arguments "${2:-null}" --arg tool "${3:-}" --arg subject "${4:-}" \
  --arg flag "${5:-}" '{$skill_id, $arguments, $tool, $subject, confirmed: ($flag != "")}' |
  call_once AdminService/TestSkill
