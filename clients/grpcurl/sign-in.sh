#!/usr/bin/env bash
# Prints a member's access token. It asks for the password, or reads it from standard input.
# shellcheck source=common.sh
source "$(dirname "$(readlink -f "$0")")/common.sh" || exit
usage $# 1 1 EMAIL

IFS= read -rs -p "Password: " password || [[ -n $password ]] || fail "No password was given."
password=$password jq -n --arg email "$1" '{$email, password: env.password}' |
  call_once AuthService/LogIn | jq -r .accessToken
