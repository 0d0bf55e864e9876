#!/usr/bin/env bash
# Adds the skill whose JSON is on standard input, which keeps its secret out of the process list.
# shellcheck source=common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh" || exit
usage $# 1 1 "PROJECT_ID <SKILL_JSON"

jq -n --arg project_id "$1" '{$project_id, skill: input}' | create AdminService/CreateSkill
