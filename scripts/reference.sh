#!/usr/bin/env bash
# Measures everything and every target, and only then replaces the reference run. Run nothing else
# meanwhile.
#
#   scripts/reference.sh BUILD REPORTS
set -euo pipefail
build=$1
reports=$2
draft=$build/reference
rm -rf "$draft"
mkdir -p "$draft"

PYTHONPATH=$(dirname "$0") python3 -B -m locbench_targets "$build" "$draft"
make BUILD="$build" calibrate

mkdir -p "$reports"
rm -rf "${reports:?}/charts"
cp -r "$draft"/{{results,peers,probes}.json,*.md,charts} "$build/calibration.md" "$reports"
