#!/usr/bin/env bash
# Prints the new project. It needs a member's access token.
# shellcheck source=common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh" || exit
usage $# 1 1 NAME

jq -n --arg name "$1" '{project: {$name}}' | create AdminService/CreateProject
