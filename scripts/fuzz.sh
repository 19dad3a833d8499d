#!/usr/bin/env bash
# Runs the fuzzers side by side. What they learn, and any input that fails, stays in BUILD.
#
#   scripts/fuzz.sh BUILD SECONDS
set -euo pipefail
build=$1
seconds=$2
root=$(dirname "$0")/..

# fuzz FOLDER NAME LONGEST SEEDS [MORE SEEDS]
fuzz() {
  mkdir -p "$build/learned/$2"
  "$build/$1/$2_fuzz" -max_total_time="$seconds" -max_len="$3" -timeout=10 \
    -artifact_prefix="$build/$2-" "$build/learned/$2" "$root/$4" "${@:5}" >"$build/$2.log" 2>&1 ||
    { tail -n 40 "$build/$2.log"; return 1; }
  echo "$2: $(tail -n 1 "$build/$2.log")"
}

fuzz corpora/fuzz tape 2048 corpora/fuzz/seeds/tape &
tape=$!
fuzz harness/heap heap 65536 harness/heap/native/samples "$root/harness/heap/fuzz/seeds" &
status=0
fuzz corpora/fuzz front_end 2048 corpora/fuzz/seeds/front_end || status=1
wait $! || status=1
wait $tape && exit $status
