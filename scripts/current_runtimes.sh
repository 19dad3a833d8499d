#!/usr/bin/env bash
# Installs the Ruby and the JDK that are newer than Debian's, from conda-forge, into a folder.
#
#   scripts/current_runtimes.sh FOLDER
set -euo pipefail
[[ -x $1/bin/ruby && -x $1/bin/javac || ${LOCBENCH_SETUP:-on} == off ]] && exit 0
if ! command -v micromamba >/dev/null; then
  echo "runtimes: without micromamba there is no Ruby 3.4 or JDK 25, for probes of cruby-3.2 and jvm-compact" >&2
  exit 0
fi
micromamba create --yes --quiet --prefix "$(realpath -m "$1")" --override-channels --channel conda-forge ruby=3.4 openjdk=25
