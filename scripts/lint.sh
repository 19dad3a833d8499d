#!/usr/bin/env bash
# Runs the formatter, the linters and the type checker.
#
#   scripts/lint.sh BUILD     a configured build folder, for its compile commands
set -euo pipefail
build=$(realpath "$1")
cd "$(dirname "$0")/.."

files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

files '*.cpp' '*.hpp' | xargs -0 clang-format-19 --dry-run --Werror
files '*.py' | xargs -0 flake8
mypy
files '*.sh' .ci/run | xargs -0 shellcheck
files '*.rb' | xargs -0 rubocop --cache false --lint --format quiet
(cd scripts && node_modules/.bin/eslint . && node_modules/.bin/tsc)

# Clang doesn't know this flag of GCC's.
sed -i 's/ -fno-ipa-icf//' "$build/compile_commands.json"
# The contenders' units differ in one line, so one file that holds them all stands for them.
{
  files '*.cpp' ':!docs/*'
  printf '%s\0' "$build/harness/contenders/whole_field.cpp"
} | xargs -0 -n 1 -P "$(nproc)" clang-tidy-19 --quiet --config-file=.clang-tidy -p "$build" 2>&1 |
  { grep -v ' generated\.$' || true; }
