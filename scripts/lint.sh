#!/usr/bin/env bash
# Runs the formatter, the linters and the type checker.
#
#   scripts/lint.sh BUILD     a configured build folder, for its compile commands
set -euo pipefail
build=$(realpath "$1")
cd "$(dirname "$0")/.."

files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

pinned=':!harness/validation/compatibility/*/*'
files '*.cpp' '*.hpp' '*.c' '*.h' "$pinned" | xargs -0 clang-format-19 --dry-run --Werror
files '*.py' | xargs -0 flake8
mypy
files '*.sh' .ci/run | xargs -0 shellcheck
files '*.rb' | xargs -0 rubocop --cache false --lint --format quiet
files '*.js' '*.mjs' '*.cjs' | xargs -0 scripts/node_modules/.bin/eslint --config scripts/eslint.config.js
scripts/node_modules/.bin/tsc --project scripts

# Debian doesn't have actionlint.
PATH=$PATH:$build/actionlint/bin
if ! command -v actionlint >/dev/null; then
  command -v micromamba >/dev/null || { echo "lint: install actionlint, or micromamba to fetch it" >&2; exit 2; }
  micromamba create --yes --quiet --prefix "$build/actionlint" --override-channels --channel conda-forge actionlint
fi
for name in locbench locbench-native locbench-heap; do
  # shellcheck disable=SC2016  # The backquotes are Markdown's.
  workflow=$(sed -n "/^name: $name\$/"',/^```$/ { /^```/!p }' docs/ci.md)
  # actionlint knows the inputs of these two only up to v6.
  workflow=$(sed -E 's/(checkout|setup-node)@v7/\1@v6/' <<<"$workflow")
  actionlint - <<<"$workflow"
  if actionlint - <<<"${workflow/fetch-depth/fetch-dept}" >/dev/null; then
    echo "lint: actionlint passed a workflow with a planted fault" >&2
    exit 1
  fi
done

tidy() { xargs -0 -n 1 -P "$(nproc)" clang-tidy-19 --quiet --config-file=.clang-tidy -p "$build"; }

# Clang doesn't know these flags of GCC's.
sed -i 's/ -fno-ipa-icf//; s/ --param=[^ ]*//' "$build/compile_commands.json"
# Most of clang-tidy's time goes to library headers, so it takes each folder as one unity file. Its
# static analyser looks into such a file's parts only if the path has "UnifiedSource" in it.
[[ $build == *UnifiedSource* ]]
mapfile -t unity < <(find "$build" -name 'unity_*.cxx')
sources() { files '*.cpp' ':!docs/examples/*/*' ':!scripts/*' "$pinned"; }
{
  # The layouts' units differ in one line, so one file that holds them all stands for them.
  {
    printf '%s\0' "$build/harness/studies/registry/all_layouts.cpp" "${unity[@]}"
    sources | while read -rd '' file; do grep -qF "/$file\"" "${unity[@]}" || printf '%s\0' "$file"; done
  } | tidy
  # This check sees only a unit's main file. The parts of a unity file have no compile command of their own.
  sources | xargs -0 grep -lZE '^using [a-z_:]+::\w+;' |
    xargs -0 -I '{}' -P "$(nproc)" clang-tidy-19 --quiet \
      --config="{Checks: '-*,misc-unused-using-decls', WarningsAsErrors: '*'}" '{}' -- \
      -std=c++20 -I. -I"$build/generated" -DLOCBENCH_SOURCE_DIR='""' -DLOCBENCH_LIBRARY_FILE='""'
} 2>&1 |
  { grep -v ' generated\.$' || true; }
