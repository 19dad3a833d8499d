#!/usr/bin/env bash
# Runs both fuzzers side by side. What they learn, and any input that fails, stays in BUILD.
#
#   scripts/fuzz.sh BUILD SECONDS
set -euo pipefail
build=$1
seeds=$(dirname "$0")/../corpora/fuzz/seeds

fuzz() {
  mkdir -p "$build/learned/$1"
  "$build/corpora/fuzz/$1_fuzz" -max_total_time="$2" -max_len=2048 -timeout=10 \
    -artifact_prefix="$build/$1-" "$build/learned/$1" "$seeds/$1" >"$build/$1.log" 2>&1 ||
    { tail -n 40 "$build/$1.log"; return 1; }
  echo "$1: $(tail -n 1 "$build/$1.log")"
}

fuzz tape "$2" &
status=0
fuzz front_end "$2" || status=1
wait $! && exit $status
