#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"

./ask.sh "Can I return an order?"
