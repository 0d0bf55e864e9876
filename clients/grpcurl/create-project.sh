#!/usr/bin/env bash
# Prints the new project. It needs a member's access token.
source "$(dirname "$0")/common.sh"
usage $# 1 1 NAME

jq -n --arg name "$1" '{project: {$name}}' | create AdminService/CreateProject
